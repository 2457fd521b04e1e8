// Downsamples an image with a box filter. app/passes/post/filters.py generates `extracted`, which maps each sample.
#import io/rounding
#import lib/pixel
#import post/reading

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2f(textureDimensions(result));
    if any(vec2f(id.xy) >= size) { return; }
    // A bilinear read averages two texels each way, but only where it falls between them.
    let footprint = vec2f(textureDimensions(source)) / size;
    let pairs = textureDimensions(source) % (2u * textureDimensions(result)) == vec2u(0u);
    let taps = min(ceil(select(footprint, footprint / 2.0, pairs) - 0.001), vec2f(32.0));
    var sum = vec4f(0.0);
    for (var row = 0.5; row < taps.y; row += 1.0) {
        for (var column = 0.5; column < taps.x; column += 1.0) {
            let uv = (vec2f(id.xy) + vec2f(column, row) / taps) / size;
            sum += premultiplied(extracted(read_at(source, uv), uv));
        }
    }
    textureStore(result, id.xy, rounded_to_half(within_half(unpremultiplied(sum / (taps.x * taps.y)))));
}
