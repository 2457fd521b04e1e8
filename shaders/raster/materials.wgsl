// Fills the G-buffer from the visibility buffer `ids`: base colour, shading normal, geometric normal, and occlusion,
// roughness and metallic (ORM). raster/emission writes the emitted light. The layers are written here too, unless
// Python has replaced raster/store_layers.
#import raster/caps
#import raster/every_pixel
#import raster/store_layers
#import raster/surface_point

const CAP_SURFACE = vec4f(1.0, 0.9, 0.0, 1.0);  // a clipping plane's cap is a matt dielectric

fn store(texel: vec2u, color: vec4f, normal: vec3f, face: vec3f, orm: vec4f) {
    textureStore(albedo_out, texel, saturate(color));
    textureStore(normal_out, texel, vec4f(normal, 1.0));
    textureStore(face_normal_out, texel, vec4f(face, 1.0));
    textureStore(surface_out, texel, saturate(orm));
}

fn write_pixel(texel: vec2u, triangle_id: u32) {
    if triangle_id == 0u {
        store(texel, vec4f(0.0, 0.0, 0.0, 1.0), vec3f(0.0), vec3f(0.0), vec4f(0.0, 0.0, 0.0, 1.0));
        store_layers(texel, PLAIN_LAYERS);
        return;
    }
    let here = surface_point_at(texel, triangle_id);
    let index = here.material;
    if CLIPS && here.side < 0.0 {
        let cut = cut_seen_at(shaded_position(texel), size_of_ids(), index);
        if cut.is_capped {
            let facing = view_direction(u.camera, cut.normal);
            store(texel, vec4f(cut.color, 1.0), facing, facing, CAP_SURFACE);
            store_layers(texel, PLAIN_LAYERS);
            return;
        }
    }
    let material = &materials[index];
    let normal = bumped(here, normal_map(index), normal_texel(index, here.at).xyz, material.normal_scale * u.scales.bumps);
    let material_sample = material_sample_of(here);
    var color = material_sample.color;
    if (material.flags & BLENDED) == 0u || color.a >= material.alpha_cutoff { color.a = 1.0; }
    let occlusion = mix(1.0, occlusion_texel(index, here.at).r, material.occlusion_strength * u.scales.occlusion);
    store(texel, color, normal, here.side * here.face, vec4f(occlusion, material_sample.roughness, material_sample.metallic, f32((material.flags & UNLIT) == 0u)));
    var layers = PLAIN_LAYERS;
    if STORES_LAYERS && (material.flags & LAYERED) != 0u { layers = layers_of(here); }
    store_layers(texel, layers);
}
