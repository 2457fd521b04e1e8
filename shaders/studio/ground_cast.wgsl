// The share of the sky's light that reaches each texel of the ground. Every 4x4 texels hold different rays in each
// cone, which studio/ground_smooth averages.
//
// The first UPPER_CONES cones are above the horizon. Each has a second map, FAR_SIDES layers on, of the scene's far side.
#import studio/ground_layout
#import studio/sky_maps

const RAYS = 3;
const STEPS = 6;

// Marches a ray from the ground through a cone, and returns 1 if it escapes. The scene is taken to be solid between the
// near and the far surface in each texel. `disc` is a point in the unit disc, which chooses the ray.
fn marched_visibility(cone: u32, position: vec3f, disc: vec2f, phase: f32) -> f32 {
    let columns = u.sky_dome.cones[cone];
    let point = (position - u.sky_dome.center) / u.sky_dome.radius * mat3x3f(columns[0].xyz, columns[1].xyz, columns[2].xyz);
    let start = max(-1.0 - point.z, 0.0);
    let span = 1.0 - point.z - start;
    var was_under = false;  // whether the last step ended short of a surface, which a slanted one can slip between
    for (var index = 0; index < STEPS; index++) {
        // The steps grow, as the shadow of what is near the ground is the sharpest.
        let shares = (f32(index) + vec3f(0.0, phase, 1.0)) / f32(STEPS);
        let along = start + span * shares * shares * mix(shares, vec3f(1.0), 0.5);
        let texel = ((point.xy + disc * columns[3].y * along.y) * vec2f(0.5, -0.5) + 0.5) * MAP_SIDE;
        if any(texel < vec2f(0.0)) || any(texel >= vec2f(MAP_SIDE)) { continue; }
        let top = vec4f(textureLoad(sky_maps, vec2u(texel), cone, 0)).r;
        if top == 0.0 || (2.0 * top - 1.0 < point.z + along.x && !was_under) {
            was_under = false;
            continue;
        }
        let bottom = 1.0 - 2.0 * vec4f(textureLoad(sky_maps, vec2u(texel), FAR_SIDES + cone, 0)).r;
        if bottom < point.z + along.z { return 0.0; }
        was_under = true;
    }
    return 1.0;
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_result()) { return; }
    let position = ground_position_of((vec2f(id.xy) + 0.5) / vec2f(size_of_result()));
    var sums = vec2f(1e-9);
    for (var ray = 0; ray < RAYS; ray++) {
        let index = 16.0 * f32(ray) + rank_of(id.xy);
        var disc = disc_point((index + 0.5) / f32(16 * RAYS), 0.618034 * index);
        for (var cone = 0u; cone < UPPER_CONES; cone++) {
            let light = u.sky_dome.cones[cone][3].x * u.sky_dome.cones[cone][2].y;
            disc = GOLDEN_TURN * disc;
            sums += light * vec2f(1.0, marched_visibility(cone, position, disc, fract(0.7548777 * index)));
        }
    }
    textureStore(result, id.xy, vec4f(faded_sky_shadow(sums.y / sums.x, position)));
}
