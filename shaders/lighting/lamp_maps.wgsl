// Copies one light's shadow maps, from either rasteriser, into its layers of the array that all lights share.
// Python defines ROWS_A_THREAD, and provides `u.layers`: the light's `first` layer, and how many are `used`.
#import raster/read_target

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.z >= u.layers.used { return; }
    for (var row = 0u; row < ROWS_A_THREAD; row++) {
        let texel = vec2u(id.x, ROWS_A_THREAD * id.y + row);
        let z = z_at(min(texel, u.raster_target.size - 1u), id.z);
        if all(texel < u.raster_target.size) { textureStore(result, texel, u.layers.first + id.z, vec4f(z)); }
    }
}
