// The gather of motion blur, after McGuire et al. 2012, "A Reconstruction Filter for Plausible Motion Blur". It works
// in two layers. The pixel's own surface is averaged along its own streak. Over that go the nearer surfaces whose
// streaks cross the pixel, each for the share of the exposure that it covers it.
#import lib/noise
#import post/lens/motion_blur_streaks

// The pixel that is being blurred.
struct MotionBlurCenter {
    position: vec2f,
    size: vec2f,
    to_uv: vec2f,
    streak: vec2f,
    metres: f32,
    jitter: f32,  // where in its stretch of a streak each sample lies, from 0 to 1
    shutter: MotionBlurShutter,
}

// Premultiplied colours, summed with their weights.
struct MotionBlurSum {
    color: vec4f,
    weight: f32,
}

// Shortens a streak by the blur that bilinear filtering adds, so that the two together have the variance L² / 12 of a
// true streak. Filtering adds 1/6 to that of a streak longer than 2 pixels, and makes that of a shorter one L / 4.
fn motion_blur_shortened(streak: vec2f) -> vec2f {
    let squared = dot(streak, streak);
    return streak * sqrt(select(1.0 - 2.0 / squared, squared / 9.0, squared < 6.0));
}

// The mean along the pixel's streak, where everything around it moves alike.
fn motion_blur_plain(center: MotionBlurCenter, count: f32, prefiltered: texture_2d<f32>) -> vec4f {
    let streak = motion_blur_shortened(center.streak);
    let stride = streak / count;
    var position = center.position + 0.5 * (stride - streak);
    var sum = vec4f(0.0);
    for (var tap = 0.0; tap < count; tap += 1.0) {
        sum += read_premultiplied(prefiltered, motion_blur_within(position, center.size) * center.to_uv);
        position += stride;
    }
    return sum / count;
}

// Whether the surface at a position is in front of the pixel, and slides over it.
fn motion_blur_hides(center: MotionBlurCenter, position: vec2f, vectors: texture_2d<f32>, depth: texture_2d<f32>) -> bool {
    let texel = vec2i(motion_blur_within(position, center.size));
    return motion_blur_differ(center.streak, motion_blur_streak(vectors, texel, center.shutter))
        && textureLoad(depth, texel, 0).r < center.metres;
}

// The mean along a streak, without what is in front of the pixel, unless that is everything. What is behind counts, in
// place of the background that the pixel hides. Samples keep about a pixel away from what is in front, or its
// anti-aliased edge would leak into them.
fn motion_blur_own_layer(
    center: MotionBlurCenter, along: vec2f, params: MotionBlurParams, vectors: texture_2d<f32>, depth: texture_2d<f32>,
    prefiltered: texture_2d<f32>,
) -> vec4f {
    let count = motion_blur_count(along, params);
    let stride = motion_blur_shortened(along) / count;
    let is_dense = length(stride) < 1.5;  // then the samples leave no gaps, and share their tests
    let ahead = select(0.8 * normalize(along), stride, is_dense);
    var position = center.position + (select(center.jitter, 0.5, is_dense) - 0.5 * count) * stride;
    // Whether something is in front before the sample, at it, and after it.
    var hidden = vec3(false, false, false);
    if is_dense {
        hidden = vec3(false, motion_blur_hides(center, position - ahead, vectors, depth), motion_blur_hides(center, position, vectors, depth));
    }
    var sum = MotionBlurSum();
    for (var tap = 0.0; tap < count; tap += 1.0) {
        let sampled = read_premultiplied(prefiltered, motion_blur_within(position, center.size) * center.to_uv);
        if !is_dense { hidden = vec3(motion_blur_hides(center, position - ahead, vectors, depth)); }
        hidden = vec3(hidden.yz, motion_blur_hides(center, position + ahead, vectors, depth));
        let weight = select(1.0, 1e-4, any(hidden));
        sum = MotionBlurSum(sum.color + weight * sampled, sum.weight + weight);
        position += stride;
    }
    return sum.color / sum.weight;
}

// Searches along a streak for nearer surfaces that pass over the pixel. The weights add up to their coverage. Surfaces
// that move more nearly along the `other` streak are left to its search.
fn motion_blur_front_layer(
    center: MotionBlurCenter, along: vec2f, other: vec2f, params: MotionBlurParams, vectors: texture_2d<f32>,
    depth: texture_2d<f32>, prefiltered: texture_2d<f32>,
) -> MotionBlurSum {
    let full = length(along);
    let direction = along / full;
    let other_direction = other * inverseSqrt(dot(other, other) + 1e-12);
    // If the pixel is itself among the fastest, all that can be found is slower, so the samples crowd toward it.
    let crowds = !motion_blur_differ(along, center.streak);
    let count = 2.0 * ceil(select(0.5, 0.4, crowds) * motion_blur_count(along, params));
    let share = 1.0 / count;
    var sum = MotionBlurSum();
    var start = -0.5 * full;
    for (var tap = 1.0; tap <= count; tap += 1.0) {
        // The sample stands for a stretch of the streak. Only in a long stretch is it moved off the middle.
        let even = 2.0 * tap * share - 1.0;
        let stretch = vec2f(start, 0.5 * full * even * select(1.0, abs(even), crowds));
        start = stretch.y;
        let offset = 0.5 * (stretch.x + stretch.y) + (center.jitter - 0.5) * max(stretch.y - stretch.x - 3.0, 0.0);
        let texel = vec2i(motion_blur_within(center.position + offset * direction, center.size));
        let streak = motion_blur_streak(vectors, texel, center.shutter);
        if !motion_blur_differ(center.streak, streak) { continue; }
        let travel = abs(dot(streak, direction));
        let within = saturate(0.5 * travel - abs(offset) + 0.5);
        let crosses = within > 0.0 && travel > max(abs(dot(streak, other_direction)), 1.0);
        if crosses && textureLoad(depth, texel, 0).r < center.metres {
            let weight = within * (stretch.y - stretch.x) / travel;
            sum = MotionBlurSum(sum.color + weight * premultiplied(textureLoad(prefiltered, texel, 0)), sum.weight + weight);
        }
    }
    return sum;
}

struct MotionBlurSurface {
    texel: vec2i,
    metres: f32,
}

fn motion_blur_nearer(surface: MotionBlurSurface, texel: vec2i, depth: texture_2d<f32>) -> MotionBlurSurface {
    let metres = textureLoad(depth, texel, 0).r;
    return MotionBlurSurface(select(surface.texel, texel, metres < surface.metres), min(metres, surface.metres));
}

// The nearest of a pixel and the four beside it. An anti-aliased edge holds some of the nearer surface's colour, and
// would stay behind as a sharp outline if it did not move with it.
fn motion_blur_nearest(pixel: Pixel, depth: texture_2d<f32>) -> MotionBlurSurface {
    let here = vec2i(pixel.texel);
    let low = max(here - 1, vec2i(0));
    let high = min(here + 1, vec2i(pixel.size) - 1);
    var nearest = MotionBlurSurface(here, textureLoad(depth, here, 0).r);
    nearest = motion_blur_nearer(nearest, vec2i(low.x, here.y), depth);
    nearest = motion_blur_nearer(nearest, vec2i(high.x, here.y), depth);
    nearest = motion_blur_nearer(nearest, vec2i(here.x, low.y), depth);
    return motion_blur_nearer(nearest, vec2i(here.x, high.y), depth);
}

fn motion_blur(
    source: texture_2d<f32>, pixel: Pixel, params: MotionBlurParams, span: MotionSpan, rate: MotionBlurRate,
    vectors: texture_2d<f32>, depth: texture_2d<f32>, neighbours: texture_2d<u32>, prefiltered: texture_2d<f32>,
) -> vec4f {
    let sharp = textureLoad(source, pixel.texel, 0);
    let nearby = motion_blur_neighbours_at(neighbours, pixel.texel);
    if all(nearby.longest == vec2f(0.0)) { return sharp; }

    var center: MotionBlurCenter;
    center.position = vec2f(pixel.texel) + 0.5;
    center.size = pixel.size;
    center.to_uv = 1.0 / vec2f(textureDimensions(source));
    center.shutter = motion_blur_shutter(params, span.seconds, rate.fps, pixel.size.y);
    if !nearby.is_mixed {
        center.streak = motion_blur_streak(vectors, vec2i(pixel.texel), center.shutter);
        if length(center.streak) <= MOTION_BLUR_STILL { return sharp; }
        return unpremultiplied(motion_blur_plain(center, motion_blur_count(center.streak, params), prefiltered));
    }

    let nearest = motion_blur_nearest(pixel, depth);
    center.streak = motion_blur_streak(vectors, nearest.texel, center.shutter);
    center.metres = nearest.metres;
    center.jitter = gradient_noise(pixel.texel, 0u);
    var behind = premultiplied(sharp);
    if length(center.streak) > MOTION_BLUR_STILL {
        behind = motion_blur_own_layer(center, center.streak, params, vectors, depth, prefiltered);
    }
    var front = motion_blur_front_layer(center, nearby.longest, nearby.across, params, vectors, depth, prefiltered);
    var crossing = nearby.longest;
    if any(nearby.across != vec2f(0.0)) {
        let more = motion_blur_front_layer(center, nearby.across, nearby.longest, params, vectors, depth, prefiltered);
        crossing = select(crossing, nearby.across, more.weight > front.weight);
        front = MotionBlurSum(front.color + more.color, front.weight + more.weight);
    }
    // Within a silhouette the background is a blurred guess. It fades into that outside, or the outline would show.
    if front.weight > 0.15 && motion_blur_differ(crossing, center.streak) {
        let guessed = motion_blur_own_layer(center, crossing, params, vectors, depth, prefiltered);
        behind = mix(behind, guessed, ramp(0.15, 0.55, front.weight));
    }
    return unpremultiplied(front.color / max(front.weight, 1.0) + saturate(1.0 - front.weight) * behind);
}
