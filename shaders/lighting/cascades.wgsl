// Implements interfaces/shadow for the cascades node: cascaded shadow maps (CSM) with percentage-closer soft shadows
// (PCSS; Fernando 2005), and screen-space contact shadows.
//
// Python provides `shadow_maps`, `u.shadow` (where the maps lie), `u.cascades` (the node's parameters), TAP_PAIRS,
// HAS_CONTACT, and SEARCHES, which is false for plain PCF.
#import lighting/compare_depth
#import lib/noise
#import lib/vectors
#import scene/view

const STEEPEST_SLOPE = 6.0;  // beyond this slope the sun only grazes, and more bias would detach shadows
const MAP_EDGE = 0.985;  // the usable share of a cascade's half side; the rest is for the filter
const WIDEST = 48.0;  // the largest radius of the blocker search, in texels
const FILTER_TAPS = 2 * i32(TAP_PAIRS);
const SEARCH_TAPS = 2 * FILTER_TAPS / 3;
const CONTACT_STEPS = 4;
const ABOVE_NOTHING = 1e-9;  // a ground reaches below the maps' range, where an empty texel must not shadow it

// Takes a world position into the sun's view, where z points toward the sun and is 0 at the lowest caster.
fn in_sun_view(position: vec3f) -> vec3f {
    return position * mat3x3f(u.shadow.right, u.shadow.up, u.shadow.back) - vec3f(0.0, 0.0, u.shadow.lowest);
}

// The index of the finest cascade that holds a point in the sun's view, and how far it has faded into the next. Outside
// them all, the index is their count, and there is no shadow.
fn cascade_of(point: vec3f) -> vec2f {
    let count = u.shadow.count;
    var found = vec2f(f32(count), 0.0);
    for (var layer = count - 1; layer >= 0; layer--) {
        let square = u.shadow.squares[layer];
        let offset = abs(point.xy - square.xy) * square.w;
        let room = MAP_EDGE - max(offset.x, offset.y);
        let fades = layer < count - 1 || u.cascades.distance > 0.0;
        if room > 0.0 { found = vec2f(f32(layer), f32(fades) * saturate(1.0 - room / max(u.cascades.seam, 1e-6))); }
    }
    return found;
}

// The share of the sun that a point sees, by PCSS in one cascade: a blocker search estimates the penumbra's width, and
// percentage-closer filtering (PCF) covers it. `point` and the normal `facing` are in the sun's view.
fn pcss_visibility(layer: i32, point: vec3f, facing: vec3f, first_tap: vec2f) -> f32 {
    let square = u.shadow.squares[layer];
    let resolution = u.shadow.resolution;
    let texel = 2.0 * square.z / resolution;
    let to_uv = vec2f(0.5, -0.5) * square.w;

    // Each tap is compared at the height that the surface's own plane has there (Isidoro 2006, receiver-plane bias),
    // and a little higher the further out it is, as the plane's normal has only 8 bits.
    let slope = clamp(-facing.xy / max(facing.z, 1e-3), vec2f(-STEEPEST_SLOPE), vec2f(STEEPEST_SLOPE));
    let slope_error = 0.007 * (1.0 + dot(slope, slope));
    let lifted = point + facing * texel * u.cascades.bias;
    let height = lifted.z + 0.5 * texel * u.cascades.bias * (abs(slope.x) + abs(slope.y));
    let center = (lifted.xy - square.xy) * to_uv + 0.5;

    let least = 1.3 * texel * u.cascades.softness;
    var radius = least;
    var tap = first_tap;
    if SEARCHES {
        let search = max(min(u.shadow.spread * (u.shadow.depth_range - height), WIDEST * texel), least + texel);
        let covered = 1.0 - pcf_tap(center, layer, max(height / u.shadow.depth_range, ABOVE_NOTHING));
        var blockers = 0.0;
        var gaps = 0.0;
        for (var index = 0; index <= SEARCH_TAPS; index++) {
            let reach = search * f32(index) / f32(SEARCH_TAPS);
            let at = clamp((center + tap * reach * to_uv) * resolution, vec2f(0.0), vec2f(resolution - 1.0));
            let z = vec4f(textureLoad(shadow_maps, vec2i(at), layer, 0)).r;
            let gap = select(0.0, z * u.shadow.depth_range - height - reach * (dot(tap, slope) + slope_error), z > 0.0);
            blockers += f32(gap > 0.0);
            gaps += max(gap, 0.0);
            tap = GOLDEN_TURN * tap;
        }
        if blockers == 0.0 && covered == 0.0 { return 1.0; }
        if blockers > f32(SEARCH_TAPS) && covered == 1.0 { return 0.0; }
        radius = clamp(u.shadow.spread * gaps / max(blockers, 1.0), least, search);
    }
    var lit = 0.0;
    for (var index = 0; index < FILTER_TAPS; index++) {
        // Taps come in opposite pairs, so that filtering does not shift the shadow's edge.
        let reach = radius * sqrt((f32(index / 2) + 0.5) / f32(FILTER_TAPS / 2));
        tap = select(GOLDEN_TURN * tap, -tap, index % 2 == 1);
        let reference = (height + reach * (dot(tap, slope) + slope_error)) / u.shadow.depth_range;
        lit += pcf_tap(center + tap * reach * to_uv, layer, max(reference, ABOVE_NOTHING));
    }
    return lit / f32(FILTER_TAPS);
}

// Contact shadows: marches toward the sun through the depth buffer, in view space. Returns 0 at a hit, else 1.
fn contact_visibility(point: vec3f, face: vec3f, start: f32) -> f32 {
    let size = size_of_depth();
    let step = u.cascades.contact * -point.z / f32(CONTACT_STEPS);
    let sunward = view_direction(u.camera, u.shadow.back);
    for (var index = 0; index < CONTACT_STEPS; index++) {
        let along = point + sunward * step * (f32(index) + start);
        let texel = vec2u(clamp(position_of(u.camera, along, size), vec2f(0.0), vec2f(size - 1u)));
        let seen = point_at(u.camera, texel, size, textureLoad(depth, texel, 0).r);
        let off_the_surface = dot(seen - point, face) > 0.2 * distance(seen, point);
        if off_the_surface && seen.z > along.z && distance(seen, along) < step { return 0.0; }
    }
    return 1.0;
}

// The share of the sun that the surface at a pixel sees. `point` and `face`, the triangle's normal, are in view space;
// `position` is the same point in world space.
fn sun_visibility(texel: vec2u, point: vec3f, position: vec3f, face: vec3f) -> f32 {
    let under_sun = in_sun_view(position);
    let facing = world_direction(u.camera, face) * mat3x3f(u.shadow.right, u.shadow.up, u.shadow.back);
    // The taps are rotated by noise only when TAA will average it, so that without TAA an edge holds still.
    let noise = select(0.5, gradient_noise(texel, u.jitter.phase), u.jitter.jittered != 0u);
    let first_tap = vec2f(cos(2.0 * PI * noise), sin(2.0 * PI * noise));
    var cascade = cascade_of(under_sun);
    // Under TAA a seam between two cascades is dithered, which takes one lookup where blending takes two.
    if u.jitter.jittered != 0u && i32(cascade.x) + 1 < u.shadow.count {
        cascade = vec2f(cascade.x + f32(fract(8.0 * noise + 0.375 * f32(u.jitter.phase)) < cascade.y), 0.0);
    }
    var lit = 0.0;
    for (var next = 0; next <= i32(cascade.y > 0.0); next++) {
        let layer = i32(cascade.x) + next;
        var here = 1.0;
        if layer < u.shadow.count { here = pcss_visibility(layer, under_sun, facing, first_tap); }
        lit = mix(lit, here, select(cascade.y, 1.0, next == 0));
    }
    if HAS_CONTACT && lit > 0.0 && u.cascades.contact > 0.0 { lit *= contact_visibility(point, face, 0.25 + noise); }
    return lit;
}

// The share of the sun that reaches a point in the air, by a single PCF tap.
fn sun_reaching(position: vec3f) -> f32 {
    let point = in_sun_view(position);
    let layer = i32(cascade_of(point).x);
    if layer >= u.shadow.count { return 1.0; }
    let square = u.shadow.squares[layer];
    return pcf_tap((point.xy - square.xy) * vec2f(0.5, -0.5) * square.w + 0.5, layer, point.z / u.shadow.depth_range);
}
