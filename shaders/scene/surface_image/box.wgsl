// The box filter that makes a picture's mip levels, in linear light with premultiplied alpha.
#import lib/pixel
#import post/alpha

// The mean of the `span` x `span` texels of an image that lie under one texel of a coarser level. The picture takes
// `extent` texels of the image, and one that it only partly covers counts for that part.
fn box_mean(image: texture_2d<f32>, extent: vec2f, texel: vec2u, span: u32, is_premultiplied: bool) -> vec4f {
    let first = texel * span;
    let end = min(first + span, vec2u(ceil(extent)));
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            var color = max(finite(textureLoad(image, vec2u(x, y), 0)), vec4f(0.0));
            color.a = select(min(color.a, 1.0), 1.0, ALPHA == ALPHA_OPAQUE);
            let covered = min(extent - vec2f(vec2u(x, y)), vec2f(1.0));
            sum += covered.x * covered.y * within_half(select(premultiplied(color), color, is_premultiplied));
            total += covered.x * covered.y;
        }
    }
    return sum / total;
}
