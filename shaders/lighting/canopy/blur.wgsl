// Makes a canopy's cookie: the share of the sun's disc that is seen through all the layers of leaves. Red is for a
// point among the leaves, green for one halfway down, and blue for the ground. Alpha is the local mean.
//
// The layers are multiplied before the disc is averaged. That is what turns a small gap into an image of the sun.
#import lib/noise
#import lighting/canopy/sun_image

fn sun_seen(at: vec2f, radii: vec3f, taps: i32) -> f32 {
    var way = vec2f(1.0, 0.0);
    var sum = 0.0;
    for (var tap = 0; tap < taps; tap++) {
        let offset = way * sqrt((f32(tap) + 0.5) / f32(taps));
        let low = textureSampleLevel(layers, canopy_tiling, at + radii.x * offset, 0.0).r;
        let middle = textureSampleLevel(layers, canopy_tiling, at + radii.y * offset, 0.0).g;
        sum += low * middle * textureSampleLevel(layers, canopy_tiling, at + radii.z * offset, 0.0).b;
        way = GOLDEN_TURN * way;
    }
    return sum / f32(taps);
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_result()) { return; }
    let at = (vec2f(id.xy) + 0.5) / vec2f(size_of_result());
    let own = textureLoad(layers, id.xy, 0);
    let halfway = sun_seen(at, u.leaves.blur * (LAYER_HEIGHTS - 0.5), SUN_TAPS / 2);
    textureStore(result, id.xy, vec4f(own.r * own.g * own.b, halfway, sun_seen(at, u.leaves.blur * LAYER_HEIGHTS, SUN_TAPS), own.a));
}
