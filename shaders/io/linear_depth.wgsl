// Turns a hardware depth buffer into distances along the view axis.
#import io/depth_buffer

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_depth_out();
    if any(id.xy >= size) { return; }
    let source_size = vec2f(textureDimensions(source));
    let texel = texel_under(id.xy, size, source_size);
    let point = vec4f(ndc_of(texel, source_size), nearness_at(texel), 1.0);
    let w = dot(u.projection.view_w, point);
    var metres = DEPTH_BACKGROUND;
    if point.z > 0.0 && w > 0.0 { metres = min(-dot(u.projection.view_z, point) / w, DEPTH_BACKGROUND); }
    textureStore(depth_out, id.xy, vec4f(metres));
}
