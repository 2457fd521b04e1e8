// What a host of an export needs around its passes: `take` brings any texture into the input `color`, and `cover` and
// `give` draw `output` onto any render target. frameloom.js uses them.
#import io/rounding
#import post/alpha
#import lib/color
#import lib/pixel

const ALPHA = 1u;  // straight, which every texel is made as it is loaded
const MAX_TAPS = 24.0;  // along each axis

struct Conversion {
    transfer: u32,  // 1 decodes sRGB, and 2 encodes it
    alpha: u32,  // the host's: 0 is straight, 1 premultiplied and 2 opaque
    size: vec2u,  // of what is written. For `give`, 0 says that it is the image's, which is quicker than asking.
}

@group(0) @binding(0) var<uniform> conversion: Conversion;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var result: texture_storage_2d<rgba16float, write>;

fn transferred(color: vec3f) -> vec3f {
    if conversion.transfer == 1u { return linear_from_srgb(color); }
    if conversion.transfer == 2u { return srgb_from_linear(saturate(color)); }
    return color;
}

fn taken_texel(texel: vec2i) -> vec4f {
    let held = textureLoad(image, clamp(texel, vec2i(0), vec2i(textureDimensions(image)) - 1), 0);
    let color = select(held.rgb, held.rgb / held.a, conversion.alpha == 1u && held.a > 0.0);
    return vec4f(transferred(color), select(held.a, 1.0, conversion.alpha == 2u));
}

// Filters bilinearly, and returns premultiplied colour. `position` is in texels.
fn taken_at(position: vec2f) -> vec4f {
    let low = vec2i(floor(position - 0.5));
    let weight = fract(position - 0.5);
    let top = (1.0 - weight.x) * premultiplied(taken_texel(low)) + weight.x * premultiplied(taken_texel(low + vec2i(1, 0)));
    let bottom = (1.0 - weight.x) * premultiplied(taken_texel(low + vec2i(0, 1))) + weight.x * premultiplied(taken_texel(low + 1));
    return (1.0 - weight.y) * top + weight.y * bottom;
}

// Scales and centre-crops the image to cover the result, with the box filter of io/fit.
@compute @workgroup_size(16, 16)
fn take(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= conversion.size) { return; }
    if all(textureDimensions(image) == conversion.size) {
        textureStore(result, id.xy, rounded_to_half(within_half(taken_texel(vec2i(id.xy)))));
        return;
    }
    let size = vec2f(conversion.size);
    let image_size = vec2f(textureDimensions(image));
    let footprint = min(image_size.x / size.x, image_size.y / size.y);
    let corner = 0.5 * image_size + (vec2f(id.xy) - 0.5 * size) * footprint;
    let taps = clamp(ceil(footprint - 0.01), 1.0, MAX_TAPS);
    var sum = vec4f(0.0);
    for (var row = 0.5; row < taps; row += 1.0) {
        for (var column = 0.5; column < taps; column += 1.0) {
            sum += taken_at(corner + vec2f(column, row) * footprint / taps);
        }
    }
    textureStore(result, id.xy, rounded_to_half(within_half(unpremultiplied(sum / (taps * taps)))));
}

// Makes one triangle that covers the whole target.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(4.0 * f32(index & 1u) - 1.0, 1.0 - 4.0 * f32(index >> 1u), 0.0, 1.0);
}

@fragment
fn give(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var color = textureLoad(image, vec2u(position.xy), 0);
    if conversion.size.x > 0u {
        let scale = vec2f(textureDimensions(image)) / vec2f(conversion.size);
        color = unpremultiplied(load_premultiplied(image, position.xy * scale, false));
    }
    return vec4f(transferred(color.rgb) * select(1.0, color.a, conversion.alpha == 1u), color.a);
}
