// The share of the sky's light that reaches each texel of the ground. Every 4x4 texels hold different rays in each
// cone, which studio/ground_smooth averages.
#import studio/ground_layout
#import studio/sky_maps

const RAYS = 3;

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_result()) { return; }
    let position = ground_position_of((vec2f(id.xy) + 0.5) / vec2f(size_of_result()));
    var sums = vec2f(1e-9);
    for (var ray = 0; ray < RAYS; ray++) {
        let index = 16.0 * f32(ray) + rank_of(id.xy);
        var disc = disc_point((index + 0.5) / f32(16 * RAYS), 0.618034 * index);
        for (var cone = 0u; cone < CONES; cone++) {
            let light = u.sky_dome.cones[cone][3].x * u.sky_dome.cones[cone][2].y;
            disc = GOLDEN_TURN * disc;
            if light > 0.0 { sums += light * vec2f(1.0, cone_visibility(cone, position, UP, disc)); }
        }
    }
    textureStore(result, id.xy, vec4f(faded_sky_shadow(sums.y / sums.x, position)));
}
