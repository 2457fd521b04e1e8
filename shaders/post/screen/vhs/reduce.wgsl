// Reduces the picture to the standard's lines. Each pixel counts by the area that a sample covers of it, so that the
// filter's response is known at any size, and can be made up for. Light that a signal cannot hold is clipped.
#import lib/pixel
#import post/alpha

fn value_at(pixel: Pixel) -> vec4f {
    let size = vec2f(textureDimensions(source));
    let low = vec2f(pixel.texel) * size / pixel.size;
    let high = min(vec2f(pixel.texel + 1u) * size / pixel.size, size);
    var sum = vec4f(0.0);
    for (var y = floor(low.y); y < high.y; y += 1.0) {
        let height = min(y + 1.0, high.y) - max(y, low.y);
        for (var x = floor(low.x); x < high.x; x += 1.0) {
            let color = saturate(finite(textureLoad(source, vec2u(vec2f(x, y)), 0)));
            sum += height * (min(x + 1.0, high.x) - max(x, low.x)) * premultiplied(color);
        }
    }
    return unpremultiplied(sum / ((high.x - low.x) * (high.y - low.y)));
}
