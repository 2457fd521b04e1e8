// Builds the Hi-Z pyramid from the early phase's depth, in one pass. A workgroup reduces one tile of 64x64 pixels.
#import raster/culling/pyramid
#import raster/read_target

var<workgroup> cells: array<array<f32, WORKGROUP>, WORKGROUP>;

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    var furthest = 1.0;
    for (var pixel = 0u; pixel < 16u * RASTER_SAMPLES; pixel++) {  // each sample of MSAA is read as a view
        furthest = min(furthest, z_at(min(4u * id.xy + vec2u(pixel, pixel / 4u) % 4u, u.raster_target.size - 1u), id.z + pixel / 16u));
    }
    textureStore(result, pyramid_texel(0u, id.xy), id.z, vec4f(furthest));
    cells[local.y][local.x] = furthest;
    for (var level = 1u; level <= COARSEST; level++) {
        workgroupBarrier();
        let apart = 1u << (level - 1u);
        if all((local.xy & vec2u(2u * apart - 1u)) == vec2u(0u)) {
            let below = min(cells[local.y + apart][local.x], cells[local.y + apart][local.x + apart]);
            furthest = min(min(furthest, cells[local.y][local.x + apart]), below);
            cells[local.y][local.x] = furthest;
            textureStore(result, pyramid_texel(level, id.xy >> vec2u(level)), id.z, vec4f(furthest));
        }
    }
}
