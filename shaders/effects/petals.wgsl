// Lights the nearest petal at each pixel, which effects/petals_draw recorded in `splats`, and composites it.
#import effects/airlight
#import effects/petal
#import effects/splats
#import lib/pixel

const TRANSLUCENCY = 0.5;  // the brightness of a petal that is lit from behind, relative to one lit from the front

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let texel = redrawn_texel(id.xy);
    if any(texel >= size_of_color_out()) { return; }
    var result = textureLoad(color, texel, 0);
    let number = splats[splat_at(texel)] & 0xffffu;
    if number != 0u {
        let petal = petal_of(number - 1u);
        let hit = petal_hit_at(petal, texel);
        let position = u.camera.position + world_direction(u.camera, petal.center);
        let seen_side = world_direction(u.camera, faceForward(petal.normal, petal.center, petal.normal));
        let cosine = dot(seen_side, u.sun.direction);
        let light = sunshine_at(position) * max(cosine, -TRANSLUCENCY * cosine) / PI + surroundings_at(position, seen_side);
        // A petal's colour deepens toward its base.
        let albedo = 0.7 * pow(u.params.tint + 1e-6, vec3f(0.8 + 0.7 * petal.shade - 0.4 * hit.along));
        result = vec4f(mix(result.rgb, albedo * light, hit.cover), result.a);
    }
    textureStore(color_out, texel, within_half(result));
}
