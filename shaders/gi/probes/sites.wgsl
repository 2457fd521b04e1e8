// The rays that a bake traces. A site is an irradiance probe, or a run of SLOTS texels of a reflection probe, and has
// RAYS paths in each round.
//
// Python provides `sites` and `u.round`. A row of `sites` holds a position and the index of the probe, or of the run of
// texels. `u.round.cube_side` is 0 for irradiance probes.
#import gi/tracer/random
#import lib/vectors

const RAYS = 1024u;
const SLOTS = 16u;
const ESCAPED = 0x80000000u;  // marks a ray that has met nothing

// The stratified direction of one of a site's rays. It also seeds the path's random numbers.
fn site_direction(site: vec4f, ray: u32) -> vec3f {
    seed_path(u32(site.w) * RAYS + ray, u.round.number, u.round.cube_side);
    let randoms = random_vec2();
    let side = u.round.cube_side;
    if side > 0u {
        let texel = u32(site.w) * SLOTS + ray / (RAYS / SLOTS);
        let within = (vec2f(vec2u(ray % 8u, ray / 8u % 8u)) + randoms) / 8.0 - 0.5;
        let across = 2.0 * (vec2f(vec2u(texel % side, texel / side)) + within) / f32(side - 1u) - 1.0;
        return oct_decode(clamp(across, vec2f(-1.0), vec2f(1.0)));
    }
    let cell = (vec2f(vec2u(ray % 32u, ray / 32u)) + randoms) / 32.0;
    let y = 1.0 - 2.0 * cell.y;
    let level = sqrt(saturate(1.0 - y * y));
    return vec3f(level * cos(2.0 * PI * cell.x), y, level * sin(2.0 * PI * cell.x));
}
