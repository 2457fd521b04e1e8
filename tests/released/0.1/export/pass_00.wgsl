const WORKGROUP = 16u;

struct CurvatureParams { enabled: u32, amount: f32, corners: f32 }
struct Uniforms { @align(16) step_0: CurvatureParams }
@group(0) @binding(0) var<uniform> u: Uniforms;
@group(0) @binding(1) var linear_clamp: sampler;
@group(0) @binding(2) var source: texture_2d<f32>;
@group(0) @binding(3) var result: texture_storage_2d<rgba16float, write>;



@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(result);
    if any(id.xy >= size) { return; }
    let pixel = pixel_at(id.xy, size);
    var color: vec4f;
    if u.step_0.enabled != 0u { color = curvature(source, pixel, u.step_0); } else { color = textureLoad(source, pixel.texel, 0); }
    textureStore(result, id.xy, within_half(color));
}

// What a per-pixel node knows of its place in the picture.
struct Pixel {
    texel: vec2u,
    uv: vec2f,  // of its centre; (0, 0) is the top left corner
    size: vec2f,
    aspect: f32,
}

fn pixel_at(texel: vec2u, size: vec2u) -> Pixel {
    let extent = vec2f(size);
    return Pixel(texel, (vec2f(texel) + 0.5) / extent, extent, extent.x / extent.y);
}

// What does not fit a half float would be stored as infinity.
fn within_half(color: vec4f) -> vec4f {
    return clamp(color, vec4f(-65504.0), vec4f(65504.0));
}

// Sizes in a look are in pixels of a picture 1080 high. This gives one in real pixels.
fn scaled(pixel: Pixel, size: f32) -> f32 {
    return size * pixel.size.y / 1080.0;
}

// The position in those same units, from the picture's centre.
fn place_of(pixel: Pixel) -> vec2f {
    return (pixel.uv - 0.5) * vec2f(pixel.aspect, 1.0) * 1080.0;
}

// `smoothstep`, but defined where its two ends are equal.
fn ramp(low: f32, high: f32, x: f32) -> f32 {
    let along = saturate((x - low) / max(high - low, 1e-6));
    return along * along * (3.0 - 2.0 * along);
}

// NaN and infinity become 0. They are told by their bits, as a compiler may assume that there are none.
fn finite(color: vec4f) -> vec4f {
    const EXPONENT = vec4u(0x7f800000u);
    return select(color, vec4f(0.0), (bitcast<vec4u>(color) & EXPONENT) == EXPONENT);
}



fn curvature(source: texture_2d<f32>, pixel: Pixel, params: CurvatureParams) -> vec4f {
    let flat = 2.0 * pixel.uv - 1.0;
    let bent = flat * (1.0 + 0.5 * params.amount * flat.yx * flat.yx);
    let past = (abs(bent) - 1.0) * 540.0 * vec2f(pixel.aspect, 1.0) + params.corners;
    let outside = length(max(past, vec2f(0.0))) + min(max(past.x, past.y), 0.0) - params.corners;
    let color = read_at(source, 0.5 + 0.5 * bent);
    return vec4f(color.rgb * (1.0 - ramp(-6.0, 0.0, outside)), color.a);
}

// Filtered reads, for nodes that gather.

fn read_at(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(image, linear_clamp, uv, 0.0);
}

// A cubic B-spline from four bilinear reads (Sigg and Hadwiger 2005), so that a much enlarged image shows no creases.
fn read_smooth(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(image));
    let position = uv * size - 0.5;
    let t = fract(position);
    let s = 1.0 - t;
    let low_weight = (s * s * s + 3.0 * t * t * t - 6.0 * t * t + 4.0) / 6.0;
    let low = (floor(position) + 0.5 - s * s * s / 6.0 / low_weight) / size;
    let high = (floor(position) + 1.5 + t * t * t / 6.0 / (1.0 - low_weight)) / size;
    let top = mix(read_at(image, vec2f(high.x, low.y)), read_at(image, low), low_weight.x);
    let bottom = mix(read_at(image, high), read_at(image, vec2f(low.x, high.y)), low_weight.x);
    return mix(bottom, top, low_weight.y);
}
