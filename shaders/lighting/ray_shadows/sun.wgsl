// Casts each pixel's rays to the sun. It writes the first word of the shadow mask, whose PENUMBRA_BITS have the radius in
// pixels of the penumbra of whatever was hit.
#import lighting/ray_shadows/casting
#import lighting/ray_shadows/mask

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_result();
    if any(id.xy >= size) { return; }
    let metres = textureLoad(depth, id.xy, 0).r;
    var shade = SUN_BITS;
    let caster = caster_at(id.xy, size, metres);
    let sun = round_source(u.sun.direction, u.sun.radius, true);
    if metres < EMPTY_DEPTH && u.sun.illuminance.r > 0.0 && (caster.thickness > 0.0 || is_above(sun, caster.face)) {
        let seen = share_seen(sun, caster, u.params.rays, id.xy);
        let penumbra = seen.y * u.sun.radius * softness_for(u.params.rays) / pixel_span(u.camera, metres, size);
        shade = u32(seen.x * SUN_STEPS + 0.5) | (u32(min(penumbra, 2.0)) << 8u);
    }
    textureStore(result, id.xy, vec4u((bitcast<u32>(metres) & ~(PENUMBRA_BITS | SUN_BITS)) | shade));
}
