// Looks up the indirect light at a lower resolution than the picture's, into the buffer of lighting/ambient_samples.
#import lighting/ambient_samples
#import lighting/lighting

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= sample_grid()) { return; }
    let size = size_of_depth();
    let texel = min(DIVISOR * id.xy + sampled_corner(), size - 1u);
    let metres = textureLoad(depth, texel, 0).r;
    let n = world_direction(u.camera, unit_or(textureLoad(normal, texel, 0).xyz, vec3f(0.0, 0.0, 1.0)));
    let roughness = saturate(textureLoad(surface, texel, 0).g);
    var ambient = Ambient();
    if metres < EMPTY_DEPTH {
        let ray = ray_through(u.camera, sample_position(texel), size);
        let position = u.camera.position + world_direction(u.camera, ray.origin + ray.step * metres);
        ambient = ambient_on(u.camera.origin + position, n, -world_direction(u.camera, normalize(ray.step)), roughness);
    }
    samples[id.y * sample_grid().x + id.x] = packed_sample(ambient, metres, n, roughness);
}
