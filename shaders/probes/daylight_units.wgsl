// Daylight is baked for a sun and a sky of a standard strength, and scaled live to what they are.
#import light/daylight

const STANDARD = 1024.0;

fn sky_strength() -> vec3f {
    return (sky_diffuse(vec3f(0.0, 1.0, 0.0)) + sky_diffuse(vec3f(0.0, -1.0, 0.0))) / STANDARD;
}
