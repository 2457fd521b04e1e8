// Implements interfaces/light for the daylight node: image-based lighting (IBL) from the physical sky or an environment
// map. Directions are in world space, and results are in cd/m².
//
// Python provides `sky_cube`, which lighting/prefilter writes, with `u.sun` and `u.sky`.
#import interfaces/panorama
#import lighting/no_night_sky
#import lighting/sky_source
#import lib/cube
#import lib/vectors

// Samples one level of the prefiltered cube map, laid out as in lib/cube, at a result of `cube_place`.
fn cube_lookup(place: vec3f, level: u32) -> vec3f {
    let size = u.sky.cube_size;
    let row = cube_level(size.x / 6u, level);
    let side = f32(row.side);
    let texel = vec2f(place.x * side, f32(row.top)) + (0.5 + 0.5 * place.yz) * (side - 1.0) + 0.5;
    return textureSampleLevel(sky_cube, linear_clamp, texel / vec2f(size), 0.0).rgb;
}

fn sky_luminance(direction: vec3f, spread: f32) -> vec3f {
    return u.sky.scale * source_luminance(into_panorama(direction), spread);
}

// The sky with the sun's disc, the moon and the stars, as seen through a pixel that spans `spread` radians.
fn sky_backdrop(direction: vec3f, spread: f32) -> vec3f {
    let radius = max(u.sun.radius, spread);
    let covered = saturate(0.5 + (radius - distance(direction, u.sun.direction)) / max(spread, 1e-9));
    let disc = u.sun.illuminance * (u.sky.shows_sun * covered / (PI * radius * radius));
    let sky = u.sky.scale * source_luminance(into_panorama(direction), spread) + moon_and_stars(direction, spread);
    return sky + select(vec3f(0.0), disc, direction.y > 0.0);
}

// What a white Lambertian surface reflects: irradiance over π.
fn sky_diffuse(n: vec3f) -> vec3f {
    return u.sky.scale * cube_lookup(cube_place(into_panorama(n)), ROUGH_LEVELS);
}

// The sky prefiltered for a roughness. Below the cube map's first level, it blends in the unfiltered source.
fn sky_reflection(direction: vec3f, roughness: f32) -> vec3f {
    let turned = into_panorama(direction);
    let place = cube_place(turned);
    let level = min(roughness * f32(ROUGH_LEVELS), f32(ROUGH_LEVELS) - 0.001);
    var sharper: vec3f;
    var blend = fract(level);
    if level < 1.0 {
        sharper = source_luminance(turned, 2.0 * roughness * roughness);
        blend *= blend * blend;
    } else {
        sharper = cube_lookup(place, u32(level) - 1u);
    }
    return u.sky.scale * mix(sharper, cube_lookup(place, u32(level)), blend);
}
