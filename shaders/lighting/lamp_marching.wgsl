// Soft shadows for lights that have a size, by marching rays through their shadow maps.
//
// As in percentage-closer soft shadows (PCSS; Fernando 2005), a blocker's distance and the source's size give the
// penumbra. But one mean distance loses a thin leg's shadow beside a body's, so each ray to the source finds its own
// blocker. A large source has a map from each of its quarters, which see behind what its centre would not.
//
// A texel blocks only if it stands above the surface's own plane. So a wide penumbra needs no wide bias, and light
// wraps round a convex object as it does from a real softbox.
//
// Places are in the light's space: from the source's centre, with +z through the middle of its first map. A place along
// a ray is given by its `gap`: its distance from the surface over its distance from the source. Python provides
// `u.soft_shadows`, whose rows `SoftShadow` in app/passes/lighting/lamp_views.py describes, and defines SHADOW_RAYS.
#import lib/noise
#import lib/vectors
#import scene/view

const SHADOW_STEPS = 4;
const CONTACT_BLUR = 1.25;  // the filter's radius where a shadow meets its caster, in texels
const NORMAL_ERROR = 0.012;  // the slope by which a plane may be off, as its normal has only 8 bits
const TURNED_RISE = 0.1;  // a triangle that faces away from the light is turned until this is the cosine
const LATTICE_STEPS = vec3f(0.618034, 0.7548777, 0.5698403);  // irrational, so that the rays spread evenly

// A point that a light's maps may shadow, as seen from where one of them was drawn.
struct LampReceiver {
    place: vec3f,
    n: vec3f,
    level: f32,  // blockers are further along `n` than this
    first_map: i32,
    is_cube: bool,
    scale: f32,  // a map's texels to a unit of slope
    near: f32,
}

// The gap of what the light sees toward the point of a ray that has the gap `gap`, or 0 if that is no blocker. `aim` is
// where the ray meets the source, and `shift` moves the lookup, in texels.
fn blocker_gap(receiver: LampReceiver, aim: vec3f, gap: f32, shift: vec2f) -> f32 {
    var toward = receiver.place + gap * aim;
    var n = receiver.n;
    var face = 0;
    if receiver.is_cube {
        let size = abs(toward);
        if size.x > max(size.y, size.z) {
            toward = toward.zyx; n = n.zyx; face = 2;
        } else if size.y > size.z {
            toward = toward.xzy; n = n.xzy; face = 4;
        }
        if toward.z < 0.0 { toward.z = -toward.z; n.z = -n.z; face++; }
    }
    let middle = 0.5 * LAMP_MAP_SIDE;
    let texel = floor(toward.xy * (receiver.scale / max(toward.z, 1e-20)) + middle + shift);
    let z = textureLoad(lamp_maps, vec2i(clamp(texel, vec2f(0.0), vec2f(LAMP_MAP_SIDE - 1.0))), receiver.first_map + face, 0).r;
    let closeness = z / receiver.near;  // one over the depth of what is seen
    let found = toward.z * closeness - 1.0;
    let height = dot(n.xy, texel + (0.5 - middle)) / receiver.scale + n.z;
    let slack = NORMAL_ERROR * min(max(found, gap), 1.0);
    return select(0.0, max(found, 0.0), height > closeness * receiver.level + slack);
}

// Marches a ray over the gaps from `span.x` to `span.y`, in steps that lengthen. Returns whether it is blocked, and how
// many of its steps saw a blocker at any distance. `number` is a uniform random number.
fn march_to_lamp(receiver: LampReceiver, aim: vec3f, span: vec2f, number: f32, shift: vec2f) -> vec2f {
    var result = vec2f(0.0);
    var start = 0.0;  // the gap at which a step starts
    var is_behind = true;  // whether the last step was hidden behind a blocker
    for (var step = 0; step < SHADOW_STEPS; step++) {
        let shares = (f32(step) + vec2f(number, 1.0)) / f32(SHADOW_STEPS);
        let gaps = span.x + (span.y - span.x) * shares * shares;
        let end = select(gaps.y, 3e38, step == SHADOW_STEPS - 1);
        let found = blocker_gap(receiver, aim, gaps.x, shift);
        if found > 0.0 {
            result.y += 1.0;
            if found <= end && (found >= start || is_behind) { result.x = 1.0; }
        }
        is_behind = found > end;
        start = end;
    }
    return result;
}

fn soft_visibility(index: u32, point: vec3f, position: vec3f, face: vec3f, l: vec3f) -> f32 {
    let origin = u.soft_shadows.origins[index];
    let maps = u.soft_shadows.maps[index];
    let axes = u.soft_shadows.axes[index];
    let basis = mat3x3f(axes[0].xyz, axes[1].xyz, axes[2].xyz);
    let place = (position - origin.xyz) * basis;
    let metres = length(place);
    let rise = dot(face, l);
    let n = select(unit_or(face + l * (TURNED_RISE - rise), l), face, rise > 2.0 * NORMAL_ERROR) * basis;
    let scale = 0.5 * LAMP_MAP_SIDE * maps.z;
    let level = dot(n, place) + 0.25 * u.lighting.bias * metres / scale;

    let width = u.soft_shadows.widths[index];
    let height = u.soft_shadows.heights[index];
    let is_cube = maps.y > 4.0;
    let is_round = width.w > 0.0;
    var source = mat2x3f(width.xyz, height.xyz);
    if is_round && is_cube {  // a sphere is a disc that faces the receiver
        let around = frame_around(unit_or(place, vec3f(0.0, 0.0, 1.0)));
        source = width.w * mat2x3f(around[0], around[1]);
    }
    // Casters lie in the scene's bounding sphere. Its centre is `axes[3]`, `origin.w` away, and its radius is `height.w`.
    let furthest = origin.w + height.w;
    let span = max(metres / vec2f(furthest, max(origin.w - height.w, 0.25 * min(metres, furthest))) - 1.0, vec2f(0.0));
    let nearest = place * saturate(dot(axes[3].xyz, place) / max(metres * metres, 1e-30));
    if distance(nearest, axes[3].xyz) > height.w + length(source[0] + source[1]) * span.y / (1.0 + span.y) { return 1.0; }

    // The rays are shifted by noise only when TAA will average it, so that without TAA an edge holds still.
    let pixel = vec2u(max(position_of(u.camera, point, u.viewport.size), vec2f(0.0)));
    let white = fine_draws(pixel.x + (pixel.y << 16u));  // more gradient noise would show as hatching
    let drawn = vec3f(gradient_noise(pixel, u.jitter.phase), fract(white + vec2f(0.125, 0.375) * f32(u.jitter.phase)));
    let noise = select(vec3f(0.5), drawn, u.jitter.jittered != 0u);

    var shift = CONTACT_BLUR * vec2f(cos(2.0 * PI * noise.x), sin(2.0 * PI * noise.x));
    var lit = vec2f(0.0);  // the weight of the rays that arrive, and of all
    var seen = 0.0;
    for (var ray = 0u; ray < SHADOW_RAYS; ray++) {
        // Each round sends a ray to each quarter of the source. The first takes the rim, and may settle the matter.
        if ray == 4u && (seen == 0.0 || (seen == f32(4 * SHADOW_STEPS) && lit.x == 0.0)) { break; }
        let quarter = vec2f(vec2u(ray & 1u, (ray >> 1u) & 1u)) * 2.0 - 1.0;
        let numbers = fract(LATTICE_STEPS * f32(ray) + noise.zxy);
        let outward = sqrt(1.0 - (f32(ray / 4u) + noise.y) / f32((SHADOW_RAYS + 3u) / 4u));
        var across = min(2.0 * vec2f(numbers.x, 1.0 - numbers.x), vec2f(1.0));
        if is_round { across = vec2f(cos(0.5 * PI * numbers.x), sin(0.5 * PI * numbers.x)); }
        let aim = source * (quarter * across * outward);

        // A quarter's map is drawn from its middle, with a shear that keeps the scene's centre in place.
        let is_split = maps.y == 4.0;
        let eye = select(vec2f(0.0), 0.5 * (source * quarter).xy, is_split);
        let shear = eye / max(origin.w, 1e-30);
        let receiver = LampReceiver(
            vec3f(place.xy - eye + shear * place.z, place.z), vec3f(n.xy, n.z - dot(n.xy, shear)), level - dot(n.xy, eye),
            i32(maps.x) + select(0, i32(ray & 3u), is_split), is_cube, scale, maps.w,
        );
        let marched = march_to_lamp(receiver, vec3f(aim.xy - eye + shear * aim.z, aim.z), span, numbers.y, shift * sqrt(numbers.z));

        // Each point of the source counts by the light that it would give.
        let way = (aim - place) / metres;
        let weight = (max(dot(way, n), 0.0) + 1e-4) / max(dot(way, way) * dot(way, way), 1e-8);
        lit += weight * vec2f(1.0 - marched.x, 1.0);
        seen += marched.y;
        shift = GOLDEN_TURN * shift;
    }
    return lit.x / max(lit.y, 1e-30);
}
