// The moon and the stars, which the camera sees but which light nothing. Python provides `u.night`. Directions are unit
// vectors in world space, `spread` is the angle that a pixel spans, and results are in cd/m².
#import lib/cube
#import lib/noise
#import lib/vectors

const STAR_CELLS = 48.0;  // along the side of each face of a cube, with a star in each
const LEAST_STAR_RADIUS = 3e-4;  // in radians, so that stars look alike at every high resolution
const GALACTIC_POLE = vec3f(-0.868, 0.456, -0.198);  // in the stars' space, whose +Y is the celestial pole

// The stars and the Milky Way. They are random, but as many of each magnitude as in the real sky.
fn stars(direction: vec3f, spread: f32) -> vec3f {
    let among = vec3f(dot(u.night.equinox, direction), dot(u.night.pole, direction), dot(cross(u.night.equinox, u.night.pole), direction));
    let place = cube_place(among);
    let cell = min(floor((0.5 + 0.5 * place.yz) * STAR_CELLS), vec2f(STAR_CELLS - 1.0));
    let key = hash(u32(cell.x + STAR_CELLS * (cell.y + STAR_CELLS * place.x)));
    let within = unpack4x8unorm(key);
    let star = cube_direction(u32(place.x), 2.0 * (cell + 0.15 + 0.7 * within.xy) / STAR_CELLS - 1.0);
    // Each magnitude has about three times as many stars as the next brighter.
    let illuminance = pow(max(fine_draws(key).x, 5e-4), -0.8);
    let radius = max(0.55 * spread, LEAST_STAR_RADIUS);
    let offset = (among - star) / radius;
    let color = mix(vec3f(0.75, 0.95, 1.5), vec3f(1.3, 0.95, 0.7), within.z * within.z);
    let point = illuminance * exp(-0.5 * dot(offset, offset)) / (2.0 * PI * radius * radius);

    let across = dot(among, GALACTIC_POLE) / 0.17;
    let clouds = 0.55 * solid_noise(6.0 * among, 1u) + 0.3 * solid_noise(15.0 * among, 2u) + 0.15 * solid_noise(41.0 * among, 3u);
    let band = 4e5 * exp(-across * across) * clouds * clouds * clouds;
    return u.night.faintest_star * (point * color + band * vec3f(0.85, 0.95, 1.35));
}

fn moon_and_stars(direction: vec3f, spread: f32) -> vec3f {
    if direction.y <= 0.0 { return vec3f(0.0); }
    let offset = direction - u.night.moon;
    let apart = length(offset);
    let radius = max(u.night.moon_radius, spread);
    let covered = saturate(0.5 + (radius - apart) / max(spread, 1e-9)) * f32(any(u.night.moon_luminance > vec3f(0.0)));
    let transmittance = exp(-0.2 / (direction.y + 0.03));
    let beyond = max(apart - radius, 0.0);
    let aureole = 0.13 * exp(-beyond / 0.02) + 0.04 * exp(-beyond / 0.2);
    var luminance = (1.0 - covered) * transmittance * stars(direction, spread) + aureole * u.night.moonlight;
    if covered > 0.0 {
        let across = offset / max(radius, apart);
        let facing = sqrt(saturate(1.0 - dot(across, across)));
        let n = across - facing * u.night.moon;
        // Lommel and Seeliger's law, by which the full moon is as bright at its edge as in its middle.
        let lit = max(dot(n, u.night.moon_lit_from), 0.0);
        let shading = min(2.0 * lit / (lit + facing + 0.05), 1.2) + 0.006;  // with earthshine
        let side = unit_or(cross(u.night.pole, u.night.moon), u.night.equinox);
        let at = vec3f(dot(across, side), dot(across, cross(u.night.moon, side)), facing);
        let seas = smoothstep(0.4, 0.6, 0.7 * solid_noise(2.3 * at, 4u) + 0.3 * solid_noise(6.0 * at, 5u));
        let albedo = mix(1.0, 0.5, seas) * (0.85 + 0.3 * solid_noise(17.0 * at, 6u));
        let shrunk = u.night.moon_radius / radius;
        luminance += covered * shrunk * shrunk * shading * albedo * u.night.moon_luminance;
    }
    return luminance;
}
