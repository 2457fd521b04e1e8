// Deferred shading: reads one pixel of the G-buffer and lights it, in cd/m² times the camera's exposure. Python
// generates `emission_at`, `occlusion_at`, `diffuse_at` and `specular_at`, in `optional_maps`, and provides `u.shading`.
#import interfaces/shadow_debug
#import lighting/ambient
#import lighting/layered
#import lighting/screen_pixel
#import raster/shaded_position

fn base_color_at(texel: vec2u) -> vec3f {
    return saturate(textureLoad(albedo, texel, 0).rgb);
}

// Lights a texel of the G-buffer, whose depth is `metres`, in a picture of this `size`. An unlit material keeps its base
// colour.
//
// The costly lookups come first and the material last, since what a thread holds during them limits how many threads a
// GPU can run at once.
fn shade(texel: vec2u, size: vec2u, metres: f32) -> Shaded {
    let properties = saturate(textureLoad(surface, texel, 0));  // occlusion, roughness, metallic, and 0 if unlit
    let n = world_direction(u.camera, unit_or(textureLoad(normal, texel, 0).xyz, vec3f(0.0, 0.0, 1.0)));
    let face = textureLoad(face_normal, texel, 0).xyz;
    if properties.a == 0.0 { return Shaded(base_color_at(texel), no_gloss()); }

    let ray = ray_through(u.camera, shaded_position(texel), size);
    let point = ray.origin + ray.step * metres;
    let position = u.camera.position + world_direction(u.camera, point);
    let pixel = screen_pixel(texel, point, face);
    let thickness = thickness_at(texel, point);
    var sunlit: f32;
    if HAS_DIFFUSE_TRANSMISSION && thickness > 0.0 {
        sunlit = sunlight_through(thickness, pixel.xy, point, position, face);
    } else {
        sunlit = sunlight_on(n, pixel.xy, point, position, face);
    }

    let v = -world_direction(u.camera, normalize(ray.step));
    let ambient = ambient_of_pixel(pixel.xy, metres, u.camera.origin + position, n, v, properties.g);
    let open = vec2f(properties.r, select(1.0, occlusion_at(pixel.xy), pixel.z != 0u));
    let coat = coat_at(texel);
    var incoming = layered_incoming(ambient, coat, texel, position, n, v, properties.g, open);
    if pixel.z != 0u {
        incoming.diffuse = diffuse_at(pixel.xy, incoming.diffuse, open.x / u.exposure.scale);
        incoming.specular = specular_at(pixel.xy, incoming.specular, open.x / u.exposure.scale);
    }

    let core = core_surface(base_color_at(texel), properties.b, properties.g, n);
    let at = viewed(with_layers(core, coat, texel, point), v, u.shading.multiple_scattering != 0u);
    var shaded = indirect_light(at, incoming);
    shaded.color += (1.0 - at.coat_share) * emission_at(texel) + direct_light(at, sunlit, point, position, face);

    let scale = u.exposure.scale * shadow_tint(position);
    shaded.color *= scale;
    shaded.gloss.reflection *= scale;
    return shaded;
}
