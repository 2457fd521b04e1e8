// One axis of a separable Gaussian blur. app/passes/post/filters.py generates AXIS, and `sigma_at`, which gives the
// standard deviation in pixels at 1080p.
#import io/rounding
#import post/gaussian
#import lib/pixel

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(result);
    if any(id.xy >= size) { return; }
    let pixel = pixel_at(id.xy, size);
    let blurred = gaussian_along(source, pixel.uv, AXIS / pixel.size, scaled(pixel, sigma_at(pixel.uv)));
    textureStore(result, id.xy, rounded_to_half(within_half(blurred)));
}
