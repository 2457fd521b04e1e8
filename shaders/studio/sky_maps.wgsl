// Looks up the shadow maps of the sky's cones, as percentage-closer soft shadows do (Fernando 2005), but with one random
// ray in each cone, so that a filter afterward gives the penumbra.
//
// Python provides `sky_maps`, CONES, MAP_SIDE and `u.sky_dome`. The columns of each of its `cones` are a map's right, up
// and back axes, and then the cone's power and the tangent of its radius. A point in a map's space runs from -1 to 1.
#import lib/noise
#import lib/vectors

const SEARCH_TAPS = 3;
// What is this near a surface, in the scene's radii, is left to screen-space occlusion. That resolves it better, and is
// not misled by a culled face that lies over a decal.
const NEAREST = 0.016;

// How far the nearest surface to the light is above `point`, in the texel `offset` to its side. It is 0 if that surface
// is no higher, or lies near the plane whose normal is `facing`.
fn gap_at(cone: u32, point: vec3f, facing: vec3f, offset: vec2f) -> f32 {
    let texel = floor(((point.xy + offset) * vec2f(0.5, -0.5) + 0.5) * MAP_SIDE);
    if any(texel < vec2f(0.0)) || any(texel >= vec2f(MAP_SIDE)) { return 0.0; }
    let z = vec4f(textureLoad(sky_maps, vec2u(texel), cone, 0)).r;
    let toward = vec3f(((texel + 0.5) / MAP_SIDE - 0.5) * vec2f(2.0, -2.0), 2.0 * z - 1.0) - point;
    let is_above = z > 0.0 && dot(toward, facing) > NEAREST + 0.02 * length(toward);
    return select(0.0, max(toward.z, 0.0), is_above);
}

// 1 if a ray from `position`, on a surface with the normal `n`, escapes through a cone; else 0. `disc` is a random
// point in the unit disc, which chooses the ray.
fn cone_visibility(cone: u32, position: vec3f, n: vec3f, disc: vec2f) -> f32 {
    let columns = u.sky_dome.cones[cone];
    let axes = mat3x3f(columns[0].xyz, columns[1].xyz, columns[2].xyz);
    let point = (position - u.sky_dome.center) / u.sky_dome.radius * axes;
    let facing = n * axes;
    let lean = disc * columns[3].y;
    var gap = gap_at(cone, point, facing, vec2f(0.0));
    var reach = 0.1 * (1.0 - point.z);
    for (var tap = 0; tap < SEARCH_TAPS && gap == 0.0; tap++) {
        gap = gap_at(cone, point, facing, lean * reach);
        reach *= 3.0;
    }
    return f32(gap == 0.0 || gap_at(cone, point, facing, lean * gap) == 0.0);
}

// The point of a Vogel spiral that has this share of the unit disc inside it, turned by `turn` revolutions.
fn disc_point(share: f32, turn: f32) -> vec2f {
    return sqrt(share) * vec2f(cos(2.0 * PI * turn), sin(2.0 * PI * turn));
}

// A texel's place, from 0 to 15, in a pattern that repeats every 4x4 texels.
fn rank_of(texel: vec2u) -> f32 {
    return f32(4u * ((texel.x + texel.y) % 4u) + texel.x % 4u);
}
