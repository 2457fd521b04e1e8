// Backward image warping by depth: the reproject node's per-pixel functions, one for each of its images.
//
// In the held picture, a pixel's ray is a straight (epipolar) line, along which position is linear in *nearness*: the
// inverse of depth, or minus the depth under an orthographic camera. The search walks that line from near to far, over
// the range of depth that `ranges` has for the pixel's surroundings, and stops at the first surface that the ray meets.
// `params` has the present camera in the held camera's view space. Python defines REPROJECT_TILE.
#import lib/color
#import lib/pixel
#import post/alpha

const REPROJECT_MOST_STEPS = 16.0;
const REPROJECT_SLACK = 0.25;  // pixels of parallax that are too few to matter
const REPROJECT_SKY = 1e9;  // the depth where nothing is drawn

// What a pixel shows.
struct Reprojected {
    position: vec2f,  // in pixels of the held picture
    metres: f32,  // the depth there, as the held camera saw it
}

fn reproject_nearness(params: ReprojectParams, metres: f32) -> f32 {
    return select(1.0 / max(metres, 1e-20), -min(metres, params.held_far), params.orthographic != 0u);
}

// The texel at a position, which may be outside the picture.
fn reproject_texel(position: vec2f, pixel: Pixel) -> vec2u {
    return vec2u(clamp(position, vec2f(0.0), pixel.size - 1.0));
}

// With `dilated`, a surface is taken to reach a pixel further. Its anti-aliased rim then moves with it, and is not left
// behind as an outline.
fn reproject_search(
    pixel: Pixel, params: ReprojectParams, depths: texture_2d<f32>, ranges: texture_2d<f32>, dilated: bool,
) -> Reprojected {
    let parallel = params.orthographic != 0u;
    let across = (2.0 * pixel.uv - 1.0) * vec2f(1.0, -1.0) * params.half_extent;
    let aside = across.x * params.right + across.y * params.up;
    let origin = params.position + select(vec3f(0.0), aside, parallel);
    let direction = select(aside, vec3f(0.0), parallel) - params.back;
    // At a depth z, the ray is at `start + z * lean` from the held camera's axis.
    let lean = direction.xy / -direction.z;
    let start = origin.xy + origin.z * lean;
    let to_pixels = vec2f(0.5, -0.5) * pixel.size / params.held_half_extent;
    let base = select(lean, start, parallel) * to_pixels + 0.5 * pixel.size;
    let slope = select(start, -lean, parallel) * to_pixels;

    let guess = base + slope * reproject_nearness(params, textureLoad(depths, pixel.texel, 0).r);
    let range = textureLoad(ranges, reproject_texel(guess, pixel) / REPROJECT_TILE, 0).xy;
    let nearest = reproject_nearness(params, range.x);
    let span = nearest - reproject_nearness(params, range.y);
    let speed = length(slope);
    let steps = clamp(ceil(span * speed), 1.0, REPROJECT_MOST_STEPS);
    let stride = span / steps;
    // Until the ray meets a surface, the farthest one that it has passed stands in, as the background of a gap.
    var found = Reprojected(guess, 0.0);
    for (var step = 0.5; step < steps; step += 1.0) {
        let tried = nearest - step * stride;
        let position = base + slope * tried;
        var metres = textureLoad(depths, reproject_texel(position, pixel), 0).r;
        if dilated && span * speed > REPROJECT_SLACK {
            for (var corner = 0; corner < 4; corner++) {
                let beside = position + vec2f(2 * vec2i(corner % 2, corner / 2) - 1);
                metres = min(metres, textureLoad(depths, reproject_texel(beside, pixel), 0).r);
            }
        }
        let nearness = reproject_nearness(params, metres);
        if abs(nearness - tried) * speed <= 0.5 * stride * speed + REPROJECT_SLACK {
            return Reprojected(base + slope * nearness, metres);
        }
        if metres >= 0.98 * found.metres { found = Reprojected(position, metres); }
    }
    return found;
}

// A bilinear sample under the reversible tone curve of Karis 2014, so that a highlight does not ring.
fn reproject_tap(source: texture_2d<f32>, uv: vec2f) -> vec4f {
    let color = premultiplied(textureSampleLevel(source, linear_clamp, uv, 0.0));
    return vec4f(color.rgb / (1.0 + max(luma_of(color.rgb), 0.0)), color.a);
}

// Resamples by Catmull-Rom, in five bilinear taps (Jimenez 2016).
fn reproject_color(
    source: texture_2d<f32>, pixel: Pixel, params: ReprojectParams, depths: texture_2d<f32>, ranges: texture_2d<f32>,
) -> vec4f {
    let position = clamp(reproject_search(pixel, params, depths, ranges, true).position, vec2f(0.5), pixel.size - 0.5);
    let size = vec2f(textureDimensions(source));  // under dynamic resolution, larger than `pixel.size`
    let center = floor(position - 0.5) + 0.5;
    let t = position - center;
    let before = t * (t * (1.0 - 0.5 * t) - 0.5);
    let after = 0.5 * t * t * (t - 1.0);
    let middle = 1.0 - before - after;
    let inner = min(center + t * (0.5 + t * (2.0 - 1.5 * t)) / middle, pixel.size - 0.5) / size;
    let outer = vec4f(center - 1.0, min(center + 2.0, pixel.size - 0.5)) / size.xyxy;
    let weights = vec4f(before, after) * middle.yxyx;
    let own = reproject_tap(source, inner);
    let left = reproject_tap(source, vec2f(outer.x, inner.y));
    let above = reproject_tap(source, vec2f(inner.x, outer.y));
    let right = reproject_tap(source, vec2f(outer.z, inner.y));
    let below = reproject_tap(source, vec2f(inner.x, outer.w));
    let sum = middle.x * middle.y * own + mat4x4f(left, above, right, below) * weights;
    let color = max(sum / (middle.x * middle.y + dot(weights, vec4f(1.0))), vec4f(0.0));
    // Overshoot must stay short of the curve's pole.
    let room = max(1.0 - luma_of(color.rgb), 0.5 * (1.0 - luma_of(own.rgb)));
    return unpremultiplied(vec4f(color.rgb / max(room, 1e-5), min(color.a, 1.0)));
}

fn reproject_depth(
    source: texture_2d<f32>, pixel: Pixel, params: ReprojectParams, depths: texture_2d<f32>, ranges: texture_2d<f32>,
) -> vec4f {
    let found = reproject_search(pixel, params, depths, ranges, false);
    let across = (2.0 * found.position / pixel.size - 1.0) * vec2f(1.0, -1.0) * params.held_half_extent;
    let point = vec3f(across * select(found.metres, 1.0, params.orthographic != 0u), -found.metres);
    return vec4f(select(dot(params.position - point, params.back), found.metres, found.metres >= REPROJECT_SKY));
}

fn reproject_normal(
    source: texture_2d<f32>, pixel: Pixel, params: ReprojectParams, depths: texture_2d<f32>, ranges: texture_2d<f32>,
) -> vec4f {
    let found = reproject_search(pixel, params, depths, ranges, false);
    let normal = textureLoad(source, reproject_texel(found.position, pixel), 0);
    return vec4f(normal.xyz * mat3x3f(params.right, params.up, params.back), normal.w);
}
