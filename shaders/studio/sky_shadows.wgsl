// The share of the sky's light that reaches each surface, at half resolution. Every 4x4 texels hold sixteen different
// rays in each cone, which lighting/occlusion_upsample averages.
//
// Python generates `occlusion_at` and HAS_FINER, and substitutes studio/light_off_ground if there is a ground.
#import lib/color
#import scene/view
#import studio/sky_maps
#import studio/light_from_below

// Adds the light that bounces among the occluders, which are taken to have this albedo too (Jimenez et al. 2016,
// "Practical Realtime Strategies for Accurate Indirect Occlusion", equation 10).
fn with_bounces(open: f32, albedo: f32) -> f32 {
    let terms = vec3f(2.0404, -4.7951, 2.7552) * albedo + vec3f(-0.3324, 0.6417, 0.6903);
    return max(open, ((terms.x * open + terms.y) * open + terms.z) * open);
}

fn sky_share(cell: vec2u, metres: f32) -> f32 {
    let texel = 2u * cell;
    let position = u.camera.position + world_direction(u.camera, point_at(u.camera, texel, size_of_depth(), metres));
    let n = world_direction(u.camera, unit_or(textureLoad(face_normal, texel, 0).xyz, vec3f(0.0, 0.0, 1.0)));
    let rank = rank_of(cell);
    var disc = disc_point((rank + (f32(u.jitter.phase) + 0.5) / 8.0) / 16.0, 0.618034 * (rank + 16.0 * f32(u.jitter.phase)));
    var sums = vec2f(1e-9);
    for (var cone = 0u; cone < CONES; cone++) {
        let l = u.sky_dome.cones[cone][2].xyz;
        let light = u.sky_dome.cones[cone][3].x * dot(n, l);
        disc = GOLDEN_TURN * disc;
        if light > 0.0 { sums += light * vec2f(1.0, cone_visibility(cone, position, n, disc) * share_from_below(position, l)); }
    }
    var open = sums.y / sums.x;
    if HAS_FINER { open = min(open, occlusion_at(texel).r); }
    open = with_bounces(open, luma_of(saturate(textureLoad(albedo, texel, 0).rgb)));
    // A material's occlusion map holds some of the same shadow, and is multiplied in later.
    return saturate(open / max(textureLoad(surface, texel, 0).r, 1e-3));
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_result()) { return; }
    let metres = textureLoad(depth, 2u * id.xy, 0).r;
    var open = 1.0;
    if metres < EMPTY_DEPTH { open = sky_share(id.xy, metres); }
    textureStore(result, id.xy, vec4f(open));
}
