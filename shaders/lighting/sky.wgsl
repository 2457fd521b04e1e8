// Renders the physical sky by ray marching the atmosphere (the sky-view LUT of Hillaire 2020). It writes the luminance
// of the sky and the ground, laid out as lighting/sky_source reads it. `u.air` scales each source of light to keep the
// result within half floats.
//
// app/passes/lighting/atmosphere.py makes the LUTs `air_direct` and `air_scattered`, and defines EARTH, TOP, VIEWER,
// OZONE, GROUND_ALBEDO and the constants for MOLECULES (Rayleigh) and HAZE (Mie). Lengths are in kilometres.
#import lib/vectors

const STEPS = 32;
const HAZE_ASYMMETRY = 0.7;
// The night sky's colours, for a mean luminance of 1 as level ground sees it.
const NIGHT_ZENITH = vec3f(0.34, 0.88, 3.0);
const NIGHT_HORIZON = vec3f(0.9, 1.6, 3.9);

// Samples one of the atmosphere's LUTs, which store square roots. `sun` is the sine of the sun's elevation.
fn from_table(table: texture_2d<f32>, height: f32, sun: f32) -> vec3f {
    let size = vec2f(textureDimensions(table));
    let at = vec2f(0.5 + 0.5 * sign(sun) * sqrt(abs(sun)), sqrt(saturate(height / TOP)));
    let root = textureSampleLevel(table, linear_clamp, (at * (size - 1.0) + 0.5) / size, 0.0).rgb;
    return root * root;
}

struct Path {
    luminance: vec3f,
    transmittance: vec3f,
}

// The light that is scattered toward the viewer along a ray, and the transmittance to the ray's end.
fn march_atmosphere(direction: vec3f, sun: vec3f) -> Path {
    let along = (EARTH + VIEWER) * direction.y;
    let to_ground = along * along - VIEWER * (2.0 * EARTH + VIEWER);
    let to_top = along * along + (TOP - VIEWER) * (2.0 * EARTH + TOP + VIEWER);
    let reach = select(sqrt(to_top), -sqrt(abs(to_ground)), along < 0.0 && to_ground > 0.0) - along;

    let cosine = dot(direction, sun);
    let g = HAZE_ASYMMETRY;
    let rayleigh = 3.0 * (1.0 + cosine * cosine) / (16.0 * PI);
    let cornette_shanks = 2.0 * rayleigh * (1.0 - g * g) / ((2.0 + g * g) * pow(1.0 + g * g - 2.0 * g * cosine, 1.5));

    var path = Path(vec3f(0.0), vec3f(1.0));
    for (var step = 0; step < STEPS; step++) {
        let shares = vec2f(f32(step), f32(step + 1)) / f32(STEPS);
        let ends = reach * shares * shares * shares;
        let point = vec3f(0.0, EARTH + VIEWER, 0.0) + direction * 0.5 * (ends.x + ends.y);
        let height = max(length(point) - EARTH, 0.0);
        let sun_here = dot(normalize(point), sun);
        let molecules = MOLECULES * exp(-height / MOLECULES_HEIGHT);
        let haze = HAZE * exp(-height / HAZE_HEIGHT);
        let extinction = molecules + haze + OZONE * saturate(1.0 - abs(height - 25.0) / 15.0);
        let once = (molecules * rayleigh + HAZE_ALBEDO * haze * cornette_shanks) * from_table(air_direct, height, sun_here);
        let again = (molecules + HAZE_ALBEDO * haze) * from_table(air_scattered, height, sun_here);
        let passed = exp(-extinction * (ends.y - ends.x));
        path.luminance += path.transmittance * (once + again) * (1.0 - passed) / extinction;
        path.transmittance *= passed;
    }
    return path;
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_result();
    if any(id.xy >= size) { return; }
    let at = (vec2f(id.xy) + 0.5) / vec2f(size);
    let y = (1.0 - 2.0 * at.y) * abs(1.0 - 2.0 * at.y);
    let sunward = 1.0 - 2.0 * at.x * at.x;
    let level = sqrt(1.0 - y * y);
    let sun = vec3f(0.0, u.air.sun_height, sqrt(saturate(1.0 - u.air.sun_height * u.air.sun_height)));
    let path = march_atmosphere(vec3f(level * sqrt(1.0 - sunward * sunward), y, level * sunward), sun);
    var luminance = u.air.scale * path.luminance;
    let low = (1.0 - abs(y)) * (1.0 - abs(y));
    var glow = u.air.glow * mix(NIGHT_ZENITH, NIGHT_HORIZON, low * low);
    if y < 0.0 {
        // One direction, 40° up and 60° round from the sun, stands for the whole sky that lights the ground.
        let from_sky = march_atmosphere(vec3f(0.6634, 0.6428, 0.383), sun).luminance;
        let from_sun = u.air.sun_scale * from_table(air_direct, 0.0, sun.y) * max(sun.y, 0.0) / PI;
        let from_night = u.air.glow * mix(NIGHT_ZENITH, NIGHT_HORIZON, 1.0 / 15.0) + u.air.moonlight;
        luminance += path.transmittance * GROUND_ALBEDO * (u.air.scale * (from_sky + from_sun) + from_night);
        glow *= 1.0 - path.transmittance;
    }
    textureStore(result, id.xy, vec4f(luminance + glow, 1.0));
}
