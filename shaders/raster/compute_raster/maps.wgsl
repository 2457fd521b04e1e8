// Copies the compute rasteriser's Z-buffer into an array of shadow maps, with a layer for each view.
// Python defines ROWS_A_THREAD: with only one, a thread would mostly wait for its load.
#import raster/read_target

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    for (var row = 0u; row < ROWS_A_THREAD; row++) {
        let texel = vec2u(id.x, ROWS_A_THREAD * id.y + row);
        let z = z_at(min(texel, u.raster_target.size - 1u), id.z);
        if all(texel < u.raster_target.size) { textureStore(result, texel, id.z, vec4f(z)); }
    }
}
