// Screen-space ray marching for refraction: finds where a ray that has passed through glass meets the depth buffer, and
// samples the picture there, blurred for rough glass. Positions and directions are in view space.
#import lib/noise
#import lib/pixel
#import scene/view
#import effects/glass/mip_layout

const STEPS = 12;
const HALVINGS = 4;  // the steps of binary search that refine a hit
const BLUR_TAPS = 6;

fn depth_under(position: vec2f) -> f32 {
    return textureLoad(depth, vec2u(clamp(position, vec2f(0.0), vec2f(size_of_depth() - 1u))), 0).r;
}

// The position of a point in this frame's jittered picture, in pixels.
fn pixel_of(point: vec3f) -> vec2f {
    return position_of(u.camera, point, size_of_depth()) - u.jitter.offset;
}

// The point at which a ray passes behind the depth buffer. Surfaces nearer than the depth `glass` are ignored.
fn end_of_ray(origin: vec3f, direction: vec3f, glass: f32) -> vec3f {
    // The steps are spread over the ray's path on screen, as far as its vanishing point.
    let scale = select(-origin.z, 0.1 * u.camera.far, u.camera.orthographic != 0u);
    var before = 0.0;
    var after = 1.0;
    var step = 1.0 / f32(STEPS);
    for (var turn = 0; turn < STEPS + HALVINGS; turn++) {
        let share = select(0.5 * (before + after), min(before + step, 0.9999), after == 1.0);
        let point = origin + direction * scale * share * share / (1.0 - share);
        let there = depth_under(pixel_of(point));
        if there < -point.z && there > glass { after = share; } else { before = share; }
    }
    let near = origin + direction * scale * before * before / (1.0 - before);
    let far = origin + direction * scale * min(after * after / max(1.0 - after, 1e-4), 1e4);
    let gaps = vec2f(depth_under(pixel_of(near)) + near.z, depth_under(pixel_of(far)) + far.z);
    return mix(near, far, select(1.0, saturate(gaps.x / (gaps.x - gaps.y)), gaps.x > 0.0 && gaps.y < 0.0));
}

// Samples one mip level of the picture. Level 0 is `color`, and effects/glass/mips makes the others.
fn mip_at(position: vec2f, level: u32) -> vec4f {
    let size = vec2f(size_of_color());
    if level == 0u {
        return textureSampleLevel(color, linear_clamp, clamp(position, vec2f(0.5), size - 0.5) / vec2f(textureDimensions(color)), 0.0);
    }
    let side = f32(1u << level);
    let corner = vec2f(mip_texel(textureDimensions(mips), level, vec2u(0u)));
    let place = corner + clamp(position / side, vec2f(0.5), ceil(size / side) - 0.5);
    return textureSampleLevel(mips, linear_clamp, place / vec2f(textureDimensions(mips)), 0.0);
}

// Samples the picture, with its premultiplied alpha, at `position`, blurred over a `radius` in pixels.
fn picture_at(position: vec2f, radius: f32, texel: vec2u) -> vec4f {
    if radius < 0.5 { return mip_at(position, 0u); }
    let level = clamp(log2(radius), 0.0, f32(COARSEST_LEVEL) - 0.001);
    let turn = 2.0 * PI * select(0.0, gradient_noise(texel, u.jitter.phase), u.jitter.jittered != 0u);
    var tap = vec2f(cos(turn), sin(turn));
    var sum = vec4f(0.0);
    for (var index = 0; index < BLUR_TAPS; index++) {
        let place = position + tap * radius * sqrt((f32(index) + 0.5) / f32(BLUR_TAPS));
        sum += mix(mip_at(place, u32(level)), mip_at(place, u32(level) + 1u), fract(level));
        tap = GOLDEN_TURN * tap;
    }
    return sum / f32(BLUR_TAPS);
}
