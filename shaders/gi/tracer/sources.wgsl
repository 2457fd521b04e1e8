// Light sampling for the path tracer's next-event estimation (NEE): chooses a direction toward each kind of light.
//
// Python provides `lamps`, `cdf`, `u.lamp_scale`, `u.scales`, and `u.emitters`, with the `count` and the total `power`
// of the emissive triangles. `cdf` has a row for each of those, then one for each texel of an environment map SKY_ROWS
// high; SKY_ROWS is 0 for the physical sky. Python defines that, HAS_EMITTERS, LAMPS (the number of lights), HAS_ROUND_LAMPS
// (whether any has a radius), and AREA_LAMPS: how many of them, from the first, include all area lights. With
// SAMPLES_EACH_LAMP, every light is a source of its own, and otherwise one of them is chosen.
#import interfaces/panorama
#import lighting/punctual
#import interfaces/light
#import gi/tracer/lamps
#import gi/tracer/rays
#import gi/tracer/suns
#import interfaces/emission_peak

// The kinds of light, after the suns. Those that the scene has are numbered without gaps, as a CPU adapter pays for each turn of a loop
// whether or not it does anything.
const ENVIRONMENT = SUNS;
const PUNCTUAL = ENVIRONMENT + min(SKY_ROWS, 1u);
const EMITTER = PUNCTUAL + select(min(LAMPS, 1u), LAMPS, SAMPLES_EACH_LAMP);
const SOURCES = EMITTER + u32(HAS_EMITTERS);
const LAMP_CANDIDATES = 8u;

// One sample of a light, as seen from a point.
struct LightSample {
    l: vec3f,  // the direction toward the light
    reach: f32,  // the length of the shadow ray
    illuminance: vec3f,  // the unshadowed light, divided by the probability of choosing this sample
    pdf: f32,  // per steradian; 0 for a light that BRDF sampling cannot hit
}

// Chooses at random among `count` rows of `cdf` from the row `first`, by binary search. The result counts from `first`.
fn sample_cdf(first: u32, count: u32) -> u32 {
    let wanted = random_float();
    var low = 0u;
    var high = max(count, 1u) - 1u;
    while low < high {
        let middle = (low + high) / 2u;
        if cdf[first + middle].until > wanted { high = middle; } else { low = middle + 1u; }
    }
    return low;
}

// Samples a sun's disc, for a sun of one lux.
fn sample_sun(index: u32) -> LightSample {
    let disc = sun_disc(index);
    let randoms = random_vec2();
    let turn = 2.0 * PI * randoms.y;
    let l = frame_around(disc.xyz) * vec3f(disc.w * sqrt(randoms.x) * vec2f(cos(turn), sin(turn)), 1.0);
    return LightSample(normalize(l), FAR, vec3f(f32(disc.w >= 0.0)), 0.0);
}

// The PDF with which `sample_sky` returns a direction. The texels are laid out as in lighting/environment_source. It is
// 0 for the physical sky, which is too even to need importance sampling.
fn sky_pdf(direction: vec3f) -> f32 {
    if SKY_ROWS == 0u { return 0.0; }
    let turned = into_panorama(direction);
    let size = vec2f(2.0, 1.0) * f32(SKY_ROWS);
    let at = vec2f(0.5 - atan2(turned.x, turned.z) / (2.0 * PI), acos(clamp(turned.y, -1.0, 1.0)) / PI);
    let cell = vec2u(clamp(at * size, vec2f(0.0), size - 1.0));
    let index = cell.y * 2u * SKY_ROWS + cell.x;
    let first = u.emitters.count;
    let share = cdf[first + index].until - select(0.0, cdf[first + max(index, 1u) - 1u].until, index > 0u);
    return share * size.x * size.y / (2.0 * PI * PI * max(length(turned.xz), 1e-4));
}

// Importance samples the environment map.
fn sample_sky() -> LightSample {
    let columns = max(2u * SKY_ROWS, 1u);
    let index = sample_cdf(u.emitters.count, columns * SKY_ROWS);
    let angles = 2.0 * PI * (vec2f(vec2u(index % columns, index / columns)) + random_vec2()) / f32(columns);
    let level = sin(angles.y) * vec2f(sin(angles.x), -cos(angles.x));
    let l = out_of_panorama(vec3f(level.x, cos(angles.y), level.y));
    let pdf = max(sky_pdf(l), 1e-9);
    return LightSample(l, FAR, sky_luminance(l, 0.0) / pdf, pdf);
}

// What a point gets from the place `offset` away on an area light, if that is chosen uniformly over the light's area.
fn area_sample(lamp: Lamp, position: vec3f, offset: vec3f) -> LightSample {
    let squared = max(dot(offset, offset), 1e-18);
    let l = offset * inverseSqrt(squared);
    let cosine = -dot(l, lamp.direction);
    let area = 4.0 * lamp.half_size.x * lamp.half_size.y;
    let window = range_window(dot(lamp.position - position, lamp.position - position), lamp.range);
    let pdf = clamp(squared / (area * max(cosine, 1e-9)), 1e-9, 1e18);
    return LightSample(l, 0.999 * sqrt(squared), lamp.intensity * (window * max(cosine, 0.0) / squared), pdf);
}

// Samples a point of one light. A round source is a disc that faces `position`.
fn sample_on_lamp(lamp: Lamp, position: vec3f) -> LightSample {
    if AREA_LAMPS > 0u && is_area(lamp) {
        let across = lamp.half_size * (2.0 * random_vec2() - 1.0);
        return area_sample(lamp, position, lamp.position - position + across.x * lamp.right + across.y * cross(lamp.right, lamp.direction));
    }
    var arrival = arrival_from(lamp, position);
    if HAS_ROUND_LAMPS {
        let randoms = random_vec2();
        let turn = 2.0 * PI * randoms.y;
        let across = angular_radius(lamp, position) * sqrt(randoms.x) * vec2f(cos(turn), sin(turn));
        arrival.l = normalize(frame_around(arrival.l) * vec3f(across, 1.0));
    }
    let reach = select(0.999 * distance(lamp.position, position), FAR, lamp.directional != 0u);
    return LightSample(arrival.l, reach, arrival.illuminance, 0.0);
}

// Samples the light `index`.
fn sample_one_lamp(index: u32, position: vec3f) -> LightSample {
    let lamp = lamp_in_world(index);
    let sampled = sample_on_lamp(lamp, position);
    return LightSample(sampled.l, select(sampled.reach, 0.0, lamp.shadowless != 0u), u.lamp_scale.intensity * sampled.illuminance, sampled.pdf);
}

// The sample that `sample_on_lamp` would give where a ray crosses the area light `index`, within `reach`; else no light.
// Area lights block no ray.
fn area_lamp_crossed(index: u32, origin: vec3f, direction: vec3f, reach: f32) -> LightSample {
    let lamp = lamp_in_world(index);
    let slope = dot(direction, lamp.direction);
    let metres = dot(lamp.position - origin, lamp.direction) / min(slope, -1e-9);
    let on_it = origin - lamp.position + metres * direction;
    let across = vec2f(dot(on_it, lamp.right), dot(on_it, cross(lamp.right, lamp.direction)));
    let is_blocked = 0.999 * metres >= reach && lamp.shadowless == 0u;
    if slope >= 0.0 || metres <= 0.0 || is_blocked || any(abs(across) >= lamp.half_size) { return LightSample(); }
    var sampled = area_sample(lamp, origin, metres * direction);
    sampled.illuminance *= u.lamp_scale.intensity;
    return sampled;
}

// Chooses one of a few candidate lights, in proportion to its brightness at `position`: resampled importance
// sampling (RIS; Talbot et al. 2005). The PDF is that of the direction within the chosen light, which is all that the
// weights of MIS need in order to sum to 1.
fn sample_lamp(position: vec3f) -> LightSample {
    let candidates = min(LAMPS, LAMP_CANDIDATES);
    let start = u32(random_float() * f32(LAMPS));
    var sampled = LightSample();
    var total = 0.0;
    for (var tried = 0u; tried < candidates; tried++) {
        let candidate = sample_one_lamp((start + tried * (LAMPS / max(candidates, 1u))) % max(LAMPS, 1u), position);
        let weight = largest_of(candidate.illuminance);
        total += weight;
        if random_float() * total < weight {
            sampled = LightSample(candidate.l, candidate.reach, candidate.illuminance / weight, candidate.pdf);
        }
    }
    sampled.illuminance *= total * f32(LAMPS) / f32(max(candidates, 1u));
    return sampled;
}

fn emission_of(here: SurfacePoint) -> vec3f {
    let material = &materials[here.material];
    if largest_of(emission_peak(material.emissive, here.material)) == 0.0 || (here.side < 0.0 && (material.flags & DOUBLE_SIDED) == 0u) { return vec3f(); }
    return emission_under_images(u.scales.emission * material.emissive * emission_mask(here.material, here.at), here);
}

// The PDF, per steradian, with which `sample_emitter` chooses a point that is `metres` away in the direction `l`.
fn emitter_pdf(here: SurfacePoint, l: vec3f, metres: f32) -> f32 {
    return largest_of(materials[here.material].emissive) / u.emitters.power * metres * metres / max(abs(dot(here.face, l)), 1e-6);
}

// Chooses an emissive triangle in proportion to its power, and a uniform point on it.
fn sample_emitter(position: vec3f) -> LightSample {
    let face = cdf[sample_cdf(0u, u.emitters.count)].face;
    var weights = random_vec2();
    if weights.x + weights.y > 1.0 { weights = 1.0 - weights; }
    let triangle = triangle_of(face);
    let side = unit_or(triangle.face, vec3f()) * sign(dot(triangle.face, position - triangle.corner));
    let offset = offset_point(triangle, weights, 4.0 * side) - position;
    let l = unit_or(offset, -side);
    let here = surface_point_on(face, weights, l);
    let pdf = max(emitter_pdf(here, l, length(offset)), 1e-9);
    let present = f32(!is_cut_out(here, color_of(here).a));
    return LightSample(l, 0.99999 * length(offset), present * emission_of(here) / pdf, pdf);
}

fn sample_light(source: u32, position: vec3f) -> LightSample {
    if source < SUNS { return sample_sun(source); }
    if SKY_ROWS > 0u && source == ENVIRONMENT { return sample_sky(); }
    if SAMPLES_EACH_LAMP && source >= PUNCTUAL && source < EMITTER { return sample_one_lamp(source - PUNCTUAL, position); }
    if !SAMPLES_EACH_LAMP && LAMPS > 0u && source == PUNCTUAL { return sample_lamp(position); }
    if HAS_EMITTERS && source == EMITTER { return sample_emitter(position); }
    return LightSample();
}

// Traces a shadow ray, and returns the share of a light sample that arrives. Glass blocks a light that BRDF sampling
// could find through it, which would otherwise count twice.
fn shadow_transmittance(sampled: LightSample, position: vec3f) -> vec3f {
    let hit = trace_ray(position, sampled.l, sampled.reach, select(SHADOW_RAY, TINTED_SHADOW_RAY, sampled.pdf == 0.0));
    return select(hit.tint * exp(-max(hit.absorbed, vec3f(0.0))), vec3f(0.0), hit.distance < FAR);
}
