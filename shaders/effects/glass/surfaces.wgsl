// Evaluates the material of one rasterised layer of glass, into the textures that effects/glass/pane describes.
// Python generates `hidden_beyond(texel)`: the depth in metres past which an opaque surface hides the glass.
// `id_at(texel, view)` comes from the rasteriser; view 0 has the front faces, and view 1 the back faces.
#import raster/read_target
#import raster/surface_point
#import effects/glass/pane

const ON_A_SOLID = 1.00002;  // a depth bias, so that glass that lies on an opaque surface is in front of it

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_ids()) { return; }
    var triangle_id = id_at(id.xy, 0u);
    var z = vec2f(z_at(id.xy, 0u), 0.0);
    if triangle_id != 0u && metres_from_z(u.camera, z.x) > ON_A_SOLID * hidden_beyond(id.xy) { triangle_id = 0u; }
    textureStore(ids, id.xy, vec4u(triangle_id));
    if triangle_id == 0u { return; }

    let here = surface_point_at(id.xy, triangle_id);
    let index = here.material;
    let material = &materials[index];
    let material_sample = material_sample_of(here);
    let pane = Pane(
        saturate(material_sample.color.rgb),
        material.transmission * transmission_texel(index, here.at).r,
        bumped(here, normal_map(index), normal_texel(index, here.at).xyz, material.normal_scale * u.scales.bumps),
        material_sample.roughness,
        material_sample.metallic,
        index,
        emission_share(emission_mask(index, here.at), here),
        select(1.0, material_sample.color.a, (material.flags & BLENDED) != 0u),
    );
    textureStore(fronts, id.xy, packed_pane(pane));

    let behind = id_at(id.xy, 1u);
    z.y = z.x;
    if behind != 0u && material.refraction > 0.0 {
        z.y = min(z_at(id.xy, 1u), z.x);
        textureStore(backs, id.xy, vec4u(pack2x16snorm(oct_encode(surface_point_at(id.xy, behind).normal))));
    }
    if material.refraction > 0.0 && !has_back(z) { textureStore(backs, id.xy, vec4u(bitcast<u32>(select(0.0, thickness_of(here), behind == 0u)))); }
    textureStore(reached, id.xy, vec4f(z, 0.0, 0.0));
}
