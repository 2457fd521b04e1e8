// Conversions between straight and premultiplied alpha. Colour in the graph is straight, but it is filtered
// premultiplied (Porter and Duff 1984), so that colour hidden under transparent pixels never shows. The compiler
// generates ALPHA, the picture's alpha mode from app/media/alpha.py. For an opaque picture, all of this folds away.
#import lib/color

const ALPHA_OPAQUE = 0u;
const ALPHA_EMISSIVE = 2u;
const ALPHA_PREMULTIPLIED = 3u;
const ALPHA_FAINT = 1.0 / 1024.0;  // below this alpha, an emissive picture's colour is light that covers nothing

// Returns the filter weight of a pixel's colour. It is never 0, so that a fully transparent area keeps its colour.
fn alpha_weight(alpha: f32) -> f32 {
    if ALPHA == ALPHA_OPAQUE || ALPHA == ALPHA_PREMULTIPLIED { return 1.0; }
    if ALPHA == ALPHA_EMISSIVE { return select(alpha, 1.0, alpha < ALPHA_FAINT); }
    return max(alpha, 1e-12);
}

fn premultiplied(color: vec4f) -> vec4f {
    if ALPHA == ALPHA_OPAQUE { return color; }
    return vec4f(color.rgb * alpha_weight(color.a), max(color.a, 0.0));
}

fn unpremultiplied(color: vec4f) -> vec4f {
    // A faint alpha becomes 0, as storing it could round it up to where the colour would be multiplied by it.
    if ALPHA == ALPHA_EMISSIVE && color.a < ALPHA_FAINT { return vec4f(color.rgb, 0.0); }
    return vec4f(color.rgb / alpha_weight(color.a), color.a);
}

// Loads a texel, decodes it if `is_srgb`, and premultiplies it.
fn premultiplied_texel(image: texture_2d<f32>, texel: vec2i, is_srgb: bool) -> vec4f {
    let color = textureLoad(image, texel, 0);
    return premultiplied(vec4f(select(color.rgb, linear_from_srgb(color.rgb), is_srgb), color.a));
}

// Filters bilinearly, premultiplying each texel first, which a sampler cannot do. `position` is in texels.
fn load_premultiplied(image: texture_2d<f32>, position: vec2f, is_srgb: bool) -> vec4f {
    let last = vec2i(textureDimensions(image)) - 1;
    let corner = floor(position - 0.5);
    let weight = position - 0.5 - corner;
    let low = clamp(vec2i(corner), vec2i(0), last);
    let high = clamp(vec2i(corner) + 1, vec2i(0), last);
    // Avoid `mix`, which may be computed as a + t (b - a) and would then lose a transparent texel beside an opaque one.
    let top = (1.0 - weight.x) * premultiplied_texel(image, low, is_srgb)
        + weight.x * premultiplied_texel(image, vec2i(high.x, low.y), is_srgb);
    let bottom = (1.0 - weight.x) * premultiplied_texel(image, vec2i(low.x, high.y), is_srgb)
        + weight.x * premultiplied_texel(image, high, is_srgb);
    return (1.0 - weight.y) * top + weight.y * bottom;
}
