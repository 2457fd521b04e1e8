// Writes the G-buffer's emitted light, in cd/m², from the visibility buffer `ids`.
#import raster/surface_point
#import lib/pixel

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_emissive_out()) { return; }
    let triangle_id = textureLoad(ids, id.xy, 0).r;
    var glow = vec3f(0.0);
    if triangle_id != 0u {
        let index = instances[instance_index(triangle_id)].material;
        glow = max(materials[index].emissive * u.scales.emission, vec3f(0.0));
        if any(glow > vec3f(0.0)) { glow *= emission_mask(index, surface_point_at(id.xy, triangle_id).at); }
    }
    textureStore(emissive_out, id.xy, within_half(vec4f(glow, 1.0)));
}
