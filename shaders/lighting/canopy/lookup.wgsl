// Implements interfaces/shadow for the canopy node: dims the shadows that arrive on its input, `inner_sun_visibility`
// and `inner_sun_reaching`, by the texture `canopy_cookie`, which lighting/canopy/blur describes.
#import lib/noise
#import scene/view

const CANOPY_PATCHES = 1.3;  // how many patches of an endless canopy fit across its cookie

// Covers the plane with hexagonal patches of the cookie, each turned and moved at random, so that it never repeats
// (Mikkelsen 2022, "Practical Real-Time Hex-Tiling"). The weights ignore the texels, which keeps the mean.
fn canopy_without_end(at: vec2f) -> vec4f {
    let skewed = CANOPY_PATCHES * vec2f(at.x - 0.57735027 * at.y, 1.15470054 * at.y);
    let within = fract(skewed);
    let upper = f32(within.x + within.y > 1.0);
    var weights = abs(vec3f(1.0 - within.x - within.y, mix(within, within.yx - 1.0, upper)));
    weights = pow(max(weights / max(weights.x, max(weights.y, weights.z)), vec3f(0.1)), vec3f(20.0));
    weights = max(weights - 0.01, vec3f(0.0));
    var sum = vec4f(0.0);
    for (var corner = 0; corner < 3; corner++) {
        if weights[corner] == 0.0 { continue; }
        let offset = select(vec2i(i32(corner == 1), i32(corner == 2)), vec2i(i32(upper)), corner == 0);
        let draws = draws_at(vec2i(floor(skewed)) + offset, u.canopy.key);
        let turn = normalize(draws.zw - 0.5);
        let moved = mat2x2f(turn.x, turn.y, -turn.y, turn.x) * at + draws.xy;
        sum += weights[corner] * textureSampleLevel(canopy_cookie, canopy_tiling, moved, 0.0);
    }
    return sum / (weights.x + weights.y + weights.z);
}

// The share of the sun that the leaves let through to a point. `footprint` is the metres that its pixel spans.
fn canopy_transmittance(position: vec3f, footprint: f32) -> f32 {
    let offset = position + (u.camera.origin - u.canopy.middle);
    let at = vec2f(dot(offset, u.canopy.across), dot(offset, u.canopy.down));
    let leaves = footprint / u.canopy.leaf;
    var cookie = vec4f(1.0);
    if u.canopy.is_endless != 0u {
        cookie = mix(canopy_without_end(at), vec4f(u.canopy.mean), smoothstep(3.0, 12.0, leaves));
    } else if all(abs(at) < vec2f(0.5)) {
        cookie = textureSampleLevel(canopy_cookie, canopy_tiling, at + 0.5, 0.0);
    }
    let drop = -offset.y / u.canopy.height;  // 0 among the leaves, and 1 on the ground
    let blurred = mix(mix(cookie.r, cookie.g, saturate(2.0 * drop)), cookie.b, saturate(2.0 * drop - 1.0));
    let filtered = mix(blurred, cookie.a, max(smoothstep(0.5, 2.0, leaves), saturate(0.25 * (drop - 1.0))));
    return mix(1.0, filtered, saturate(1.0 + 2.5 * drop));
}

fn sun_visibility(texel: vec2u, point: vec3f, position: vec3f, face: vec3f) -> f32 {
    let open = inner_sun_visibility(texel, point, position, face);
    if open == 0.0 { return 0.0; }
    let slant = max(abs(dot(face, select(normalize(point), vec3f(0.0, 0.0, 1.0), u.camera.orthographic != 0u))), 0.01);
    return open * canopy_transmittance(position, pixel_span(u.camera, -point.z, size_of_depth()) * inverseSqrt(slant));
}

fn sun_reaching(position: vec3f) -> f32 {
    let open = inner_sun_reaching(position);
    if open == 0.0 { return 0.0; }
    return open * canopy_transmittance(position, 0.0);
}
