// The entry point of a pass that changes the picture `color` by the importing module's `changed(fragment, color)`.
// raster/fragments/each_fragment replaces this module where the picture is multisampled.
#import lib/pixel
#import raster/fragments/fragment
#import raster/samples

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_color_out()) { return; }
    let whole = Fragment(id.xy, textureLoad(depth, id.xy, 0).r, EVERY_SAMPLE, 0u);
    textureStore(color_out, id.xy, within_half(changed(whole, textureLoad(color, id.xy, 0))));
}
