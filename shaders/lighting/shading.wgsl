// Deferred shading: reads one pixel of the G-buffer and lights it, in cd/m² times the camera's exposure. Python
// generates `emission_at`, `occlusion_at`, `diffuse_at` and `specular_at`, in `optional_maps`, and provides `u.shading`.
#import interfaces/shadow_debug
#import lighting/ambient
#import lighting/layered

fn base_color_at(texel: vec2u) -> vec3f {
    return saturate(textureLoad(albedo, texel, 0).rgb);
}

// Lights the pixel `texel`, whose depth is `metres`. An unlit material keeps its base colour.
//
// The costly lookups come first and the material last, since what a thread holds during them limits how many threads a
// GPU can run at once.
fn shade(texel: vec2u, size: vec2u, metres: f32) -> Shaded {
    let properties = saturate(textureLoad(surface, texel, 0));  // occlusion, roughness, metallic, and 0 if unlit
    let n = world_direction(u.camera, unit_or(textureLoad(normal, texel, 0).xyz, vec3f(0.0, 0.0, 1.0)));
    let face = textureLoad(face_normal, texel, 0).xyz;
    if properties.a == 0.0 { return Shaded(base_color_at(texel), no_gloss()); }

    let ray = ray_through(u.camera, sample_position(texel), size);
    let point = ray.origin + ray.step * metres;
    let position = u.camera.position + world_direction(u.camera, point);
    let sunlit = layered_sunlight(n, texel, point, position, face);

    let v = -world_direction(u.camera, normalize(ray.step));
    let ambient = ambient_of_pixel(texel, metres, u.camera.origin + position, n, v, properties.g);
    let open = vec2f(properties.r, occlusion_at(texel));
    let coat = coat_at(texel);
    var incoming = layered_incoming(ambient, coat, texel, position, n, v, properties.g, open);
    incoming.diffuse = diffuse_at(texel, incoming.diffuse, open.x / u.exposure.scale);
    incoming.specular = specular_at(texel, incoming.specular, open.x / u.exposure.scale);

    let core = core_surface(base_color_at(texel), properties.b, properties.g, n);
    let at = viewed(with_layers(core, coat, texel, point), v, u.shading.multiple_scattering != 0u);
    var shaded = indirect_light(at, incoming);
    shaded.color += (1.0 - at.coat_share) * emission_at(texel) + direct_light(at, sunlit, point, position, face);

    let scale = u.exposure.scale * shadow_tint(position);
    shaded.color *= scale;
    shaded.gloss.reflection *= scale;
    return shaded;
}
