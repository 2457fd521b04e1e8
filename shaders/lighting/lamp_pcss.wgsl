// Percentage-closer soft shadows (PCSS; Fernando 2005) for lights that have a size.
//
// Each tap follows a ray from the surface to a point of the source, as far as the blockers are, and looks up what the
// source's centre sees there. A texel blocks only if it stands above the surface's own plane. So a wide filter needs no
// wide bias, and light wraps round a convex object as it does from a real softbox.
//
// Places are in the light's space: from the source's centre, with +z through the middle of its first map. Python
// provides `u.soft_shadows`, whose rows `SoftShadow` in app/passes/lighting/lamp_views.py describes.
#import lib/noise
#import lib/vectors
#import scene/view

const CONTACT_BLUR = 1.25;  // the filter's radius where a shadow meets its caster, in texels
const LEAST_RISE = 0.1;  // the sine of the least angle that the light is taken to make with the surface
const NORMAL_ERROR = 0.012;  // the slope by which a plane may be off, as its normal has only 8 bits
const GOLDEN_SHARE = 0.618034;

// A light's shadow maps, and a point that they may shadow.
struct LampReceiver {
    place: vec3f,
    n: vec3f,
    bias: f32,  // the height in metres above the point's plane at which blockers start
    first_map: i32,
    is_cube: bool,
    zoom: f32,  // one over the tangent of half a map's field of view
    near: f32,
}

// What the light sees in a direction, moved by `shift` texels. Returns the distance from the receiver to that, over the
// distance from there to the light: the factor from the source's size to its penumbra's. It is 0 if nothing blocks.
fn blocker_at(receiver: LampReceiver, direction: vec3f, shift: vec2f) -> f32 {
    var toward = direction;
    var place = receiver.place;
    var n = receiver.n;
    var face = 0;
    if receiver.is_cube {
        let size = abs(direction);
        if size.x > max(size.y, size.z) {
            toward = toward.zyx; place = place.zyx; n = n.zyx; face = 2;
        } else if size.y > size.z {
            toward = toward.xzy; place = place.xzy; n = n.xzy; face = 4;
        }
        face += i32(toward.z < 0.0);
    } else if toward.z <= 0.0 {
        return 0.0;
    }
    let scale = 0.5 * LAMP_MAP_SIDE * receiver.zoom;
    let texel = floor(toward.xy * (scale / abs(toward.z)) + 0.5 * LAMP_MAP_SIDE + shift);
    let z = textureLoad(lamp_maps, vec2i(clamp(texel, vec2f(0.0), vec2f(LAMP_MAP_SIDE - 1.0))), receiver.first_map + face, 0).r;
    let seen = vec3f((texel + 0.5 - 0.5 * LAMP_MAP_SIDE) / scale, sign(toward.z)) * (receiver.near / max(z, 1e-9));
    let offset = seen - place;
    let is_above = z > 0.0 && dot(offset, n) > receiver.bias + NORMAL_ERROR * length(offset);
    return select(0.0, max(-dot(offset, place) / max(dot(seen, place), 1e-30), 0.0), is_above);
}

// The point of the unit disc, or of the square around it, that two uniform numbers choose.
fn on_source(numbers: vec2f, is_round: bool) -> vec2f {
    if is_round { return sqrt(numbers.x) * vec2f(cos(2.0 * PI * numbers.y), sin(2.0 * PI * numbers.y)); }
    return 2.0 * numbers - 1.0;
}

fn soft_visibility(index: u32, point: vec3f, position: vec3f, face: vec3f, l: vec3f) -> f32 {
    let origin = u.soft_shadows.origins[index];
    let maps = u.soft_shadows.maps[index];
    let axes = u.soft_shadows.axes[index];
    let basis = mat3x3f(axes[0].xyz, axes[1].xyz, axes[2].xyz);
    let place = (position - origin.xyz) * basis;
    let metres = length(place);
    let n = unit_or(face + l * max(LEAST_RISE - dot(face, l), 0.0), l) * basis;
    let bias = 0.5 * u.lighting.bias * metres / (LAMP_MAP_SIDE * maps.z);
    let receiver = LampReceiver(place, n, bias, i32(maps.x), maps.y > 1.0, maps.z, maps.w);

    let is_round = u.soft_shadows.widths[index].w > 0.0;
    var source = mat2x3f(u.soft_shadows.widths[index].xyz, u.soft_shadows.heights[index].xyz);
    if is_round {  // a sphere is a disc that faces the receiver
        let around = frame_around(unit_or(place, vec3f(0.0, 0.0, 1.0)));
        source = u.soft_shadows.widths[index].w * mat2x3f(around[0], around[1]);
    }

    // The taps are shifted by noise only when TAA will average it, so that without TAA an edge holds still.
    let pixel = vec2u(max(position_of(u.camera, point, u.viewport.size), vec2f(0.0)));
    let drawn = vec2f(gradient_noise(pixel, u.jitter.phase), gradient_noise(pixel.yx + vec2u(37u, 11u), 3u * u.jitter.phase));
    let noise = select(vec2f(0.5), drawn, u.jitter.jittered != 0u);
    let first_shift = CONTACT_BLUR * on_source(vec2f(1.0, noise.x), true);

    // The blocker search. A blocker counts only if it is far enough from the receiver to hide the source from there.
    let widest = max(metres / max(origin.w, 0.25 * min(metres, u.soft_shadows.heights[index].w)) - 1.0, 0.0);
    var shift = first_shift;
    var blockers = 0.0;
    var sum = 0.0;
    for (var tap = 0u; tap < LAMP_SEARCH_TAPS; tap++) {
        let share = max(f32(tap) - noise.y, 0.0) / f32(LAMP_SEARCH_TAPS - 1u);
        let reach = widest * share * share;
        var outward = shift / CONTACT_BLUR;
        if !is_round { outward /= max(abs(outward.x), abs(outward.y)); }
        let found = blocker_at(receiver, place + source * outward * reach, shift.yx * f32(tap > 0u));
        if found > 0.8 * reach {
            blockers += 1.0;
            sum += found;
        }
        shift = GOLDEN_TURN * shift;
    }
    if blockers == 0.0 { return 1.0; }

    // The filter. Each point of the source counts by the light that it would give.
    let spread = sum / blockers;
    var lit = vec2f(0.0);
    for (var tap = 0u; tap < LAMP_FILTER_TAPS; tap++) {
        let numbers = vec2f((f32(tap) + noise.y) / f32(LAMP_FILTER_TAPS), fract(GOLDEN_SHARE * f32(tap) + noise.x));
        let aim = source * on_source(numbers, is_round);
        let ray = (aim - place) / metres;
        let weight = (max(dot(ray, n), 0.0) + 1e-4) / max(dot(ray, ray) * dot(ray, ray), 1e-8);
        let blur = shift * sqrt(fract(0.7548777 * f32(tap) + noise.y));
        lit += weight * vec2f(f32(blocker_at(receiver, place + aim * spread, blur) == 0.0), 1.0);
        shift = GOLDEN_TURN * vec2f(-shift.y, shift.x);  // not the golden angle itself, or it would follow `aim`
    }
    return lit.x / max(lit.y, 1e-30);
}
