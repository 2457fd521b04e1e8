// Lights MSAA's extra fragments as lighting/lit does pixels. The G-buffer and the results are lists here, as
// raster/fragments/layout describes them, while `depth` and the other images are still the picture's.
#import lighting/seen
#import raster/fragments/layout

@compute @workgroup_size(128, 1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = slot_of(id.xy);
    if slot > 0u && slot <= fragment_list[0].x { write_seen(id.xy, size_of_depth(), bitcast<f32>(fragment_list[slot].y)); }
}
