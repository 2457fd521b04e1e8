// Reconstructs view-space normals from a hardware depth buffer. Across a plane, hardware depth is linear in screen
// space, so its two slopes give the plane in clip space, and the projection's transpose takes that to view space.
#import io/depth_buffer

const NO_SURFACE = 1e30;  // the misfit of a side that is background, or outside the picture

// Returns the change in depth over one `step`, and how badly the next two texels that way extrapolate to this one.
fn side_of(texel: vec2i, step: vec2i, own: f32, last: vec2i) -> vec2f {
    let beside = texel + step;
    let inside = clamp(beside, vec2i(0), last);
    let near = nearness_at(inside);
    let far = nearness_at(clamp(beside + step, vec2i(0), last));
    let misfit = min(abs((near - far) - (own - near)), abs(own - near));  // `far` may be past an edge
    return vec2f(near - own, select(NO_SURFACE, misfit, near > 0.0 && all(inside == beside)));
}

// Returns the slope of depth along an axis, from the side that lies on the texel's own surface.
fn slope_along(texel: vec2i, axis: vec2i, own: f32, last: vec2i) -> f32 {
    let ahead = side_of(texel, axis, own, last);
    let behind = side_of(texel, -axis, own, last);
    if min(ahead.y, behind.y) == NO_SURFACE { return 0.0; }
    return select(-behind.x, ahead.x, ahead.y < behind.y);
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_normal_out();
    if any(id.xy >= size) { return; }
    let source_size = vec2f(textureDimensions(source));
    let texel = texel_under(id.xy, size, source_size);
    let last = vec2i(source_size) - 1;
    let own = nearness_at(texel);
    var normal = vec3f(0.0);  // as the G-buffer has it where nothing is drawn
    if own > 0.0 {
        let per_texel = vec2f(slope_along(texel, vec2i(1, 0), own, last), slope_along(texel, vec2i(0, 1), own, last));
        let slope = per_texel * source_size * vec2f(0.5, -0.5);
        let plane = vec4f(-slope, 1.0, dot(slope, ndc_of(texel, source_size)) - own);
        let scaled = (plane * u.projection.to_clip).xyz;
        normal = normalize(scaled / max(max(abs(scaled.x), abs(scaled.y)), max(abs(scaled.z), 1e-30)));
    }
    textureStore(normal_out, id.xy, vec4f(normal, 1.0));
}
