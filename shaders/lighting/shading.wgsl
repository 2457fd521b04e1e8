// Deferred shading: reads one pixel of the G-buffer and lights it, in cd/m² times the camera's exposure. Python
// generates `emission_at` and `occlusion_at`, in `optional_maps`, and provides `u.shading`.
#import interfaces/shadow_debug
#import lighting/ambient
#import lighting/lighting
#import interfaces/layers

// Completes a pixel's material from the G-buffer. `properties` is its texel of `surface`: occlusion, roughness and
// metallic. `coat` is its clearcoat's factor and roughness. The normals are in world space.
fn surface_at(texel: vec2u, properties: vec4f, n: vec3f, coat: vec2f, coat_n: vec3f) -> Surface {
    var found = Surface(base_color_at(texel), properties.b, properties.g, n, vec4f(vec3f(DIELECTRIC_F0), 1.0), vec3f(), vec4f(), coat, coat_n);
    if HAS_SPECULAR { found.specular = layer_at(texel, SPECULAR_LAYER); }
    if HAS_IRIDESCENCE { found.film = layer_at(texel, IRIDESCENCE_LAYER).xyz; }
    if HAS_SHEEN { found.sheen = layer_at(texel, SHEEN_LAYER); }
    return found;
}

fn base_color_at(texel: vec2u) -> vec3f {
    return saturate(textureLoad(albedo, texel, 0).rgb);
}

// Lights the pixel `texel`, whose depth is `metres`. An unlit material keeps its base colour.
//
// The costly lookups come first and the material last, since what a thread holds during them limits how many threads a
// GPU can run at once.
fn shade(texel: vec2u, size: vec2u, metres: f32) -> Shaded {
    let properties = saturate(textureLoad(surface, texel, 0));
    let n = world_direction(u.camera, unit_or(textureLoad(normal, texel, 0).xyz, vec3f(0.0, 0.0, 1.0)));
    let face = textureLoad(face_normal, texel, 0).xyz;
    if properties.a == 0.0 { return Shaded(base_color_at(texel), no_gloss()); }

    let ray = ray_through(u.camera, sample_position(texel), size);
    let point = ray.origin + ray.step * metres;
    let position = u.camera.position + world_direction(u.camera, point);
    let sunlit = sunlight_on(n, texel, point, position, face);

    let v = -world_direction(u.camera, normalize(ray.step));
    let ambient = ambient_of_pixel(texel, metres, u.camera.origin + position, n, v, properties.g);
    let open = vec2f(properties.r, occlusion_at(texel));
    var coat = vec4f();
    if HAS_CLEARCOAT { coat = layer_at(texel, CLEARCOAT_LAYER); }
    var incoming = incoming_light(ambient, n, v, properties.g, open);
    let coat_n = world_direction(u.camera, oct_decode(coat.zw));
    if coat.x > 0.0 { incoming.coat = indirect_specular(ambient, coat_n, v, coat.y, open); }

    let at = viewed(surface_at(texel, properties, n, coat.xy, coat_n), v, u.shading.multiple_scattering != 0u);
    var shaded = indirect_light(at, incoming);
    shaded.color += (1.0 - at.coat_share) * emission_at(texel) + direct_light(at, sunlit, point, position, face);

    let scale = u.exposure.scale * shadow_tint(position);
    shaded.color *= scale;
    shaded.gloss.reflection *= scale;
    return shaded;
}
