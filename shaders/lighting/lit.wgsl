// The lit node's pass: deferred shading of the G-buffer, with the sky where no surface is.
#import lighting/seen

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_color_out();
    if all(id.xy < size) { write_seen(id.xy, size, textureLoad(depth, id.xy, 0).r); }
}
