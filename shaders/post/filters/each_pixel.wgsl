// Stores the result of `value_at` for each pixel. app/passes/post/filters.py generates that function.
#import io/rounding
#import lib/pixel

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(result);
    if any(id.xy >= size) { return; }
    textureStore(result, id.xy, rounded_to_half(within_half(value_at(pixel_at(id.xy, size)))));
}
