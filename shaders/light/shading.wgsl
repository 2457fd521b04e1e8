// The light that a pixel's surface sends to the camera, in cd/m² times the camera's exposure.
// Symbols are those of lib/brdf, in world space.
#import lib/gloss
#import lib/material
#import lib/view
#import light/daylight
#import port/emissive
#import port/layers
#import port/lights
#import port/occlusion
#import port/probes
#import port/shadow

struct Shaded {
    color: vec3f,
    gloss: Gloss,
}

fn surface_at(texel: vec2u, finish: vec4f) -> Surface {
    let n = world_direction(u.camera, unit_or(textureLoad(normal, texel, 0).xyz, vec3f(0.0, 0.0, 1.0)));
    let base_color = saturate(textureLoad(albedo, texel, 0).rgb);
    var found = Surface(base_color, finish.b, finish.g, n, vec4f(vec3f(DIELECTRIC_F0), 1.0), vec3f(), vec4f(), vec2f(), n);
    if HAS_SPECULAR { found.specular = layer_at(texel, SPECULAR_LAYER); }
    if HAS_IRIDESCENCE { found.film = layer_at(texel, IRIDESCENCE_LAYER).xyz; }
    if HAS_SHEEN { found.sheen = layer_at(texel, SHEEN_LAYER); }
    if HAS_CLEARCOAT {
        let coat = layer_at(texel, CLEARCOAT_LAYER);
        found.coat = coat.xy;
        found.coat_n = world_direction(u.camera, unfolded(coat.zw));
    }
    return found;
}

// A rough lobe leans from the mirror direction toward the normal, and nearby things hide less of a smooth one
// (Lagarde and de Rousiers 2014, "Moving Frostbite to PBR", sections 4.9.3 and 4.10.2).
fn lobe_direction(n: vec3f, v: vec3f, roughness: f32) -> vec3f {
    let alpha = roughness * roughness;
    return unit_or(mix(n, reflect(-v, n), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha)), n);
}

fn light_in_lobe(ambient: Ambient, n: vec3f, v: vec3f, roughness: f32, occlusion: vec2f) -> vec3f {
    let alpha = roughness * roughness;
    let open = saturate(pow(abs(dot(n, v)) + occlusion.y + 1e-6, exp2(-16.0 * alpha - 1.0)) - 1.0 + occlusion.y);
    return occlusion.x * open * ambient_reflection(ambient, lobe_direction(n, v, roughness), roughness);
}

// In cd/m². `occlusion` is the material's own, and then that of what is nearby.
fn indirect_light(at: Viewed, position: vec3f, occlusion: vec2f) -> Shaded {
    let surface = at.surface;
    let ambient = ambient_at(position, surface.n, at.v, lobe_direction(surface.n, at.v, surface.roughness));
    let shares = shares_of(at, at.albedos);
    let beneath = beneath_sheen(surface, at.sheen_albedo) * (1.0 - at.coat_share);
    let matt = beneath * shares.diffuse + (1.0 - at.coat_share) * at.sheen_albedo * surface.sheen.rgb;
    var gloss = Gloss(surface.n, surface.roughness, beneath * shares.specular, vec3f(0.0));
    gloss.reflection = gloss.reflectance * light_in_lobe(ambient, surface.n, at.v, surface.roughness, occlusion);
    var luminance = matt * occlusion.x * occlusion.y * ambient.diffuse + gloss.reflection;
    if HAS_CLEARCOAT && at.coat_share > 0.0 {
        let albedos = lobe_albedos(surface.coat.y, abs(dot(surface.coat_n, at.v)));
        let reflectance = vec3f(at.coat_share * (albedos.x + albedos.y));
        let reflection = reflectance * light_in_lobe(ambient, surface.coat_n, at.v, surface.coat.y, occlusion);
        luminance += reflection;
        // Over a metal, the metal's own reflection is the one that is seen.
        if surface.coat.x > 0.25 && surface.metallic < 0.5 { gloss = Gloss(surface.coat_n, surface.coat.y, reflectance, reflection); }
    }
    return Shaded(luminance, gloss);
}

fn shade(texel: vec2u, size: vec2u, metres: f32) -> Shaded {
    let finish = saturate(textureLoad(surface, texel, 0));
    let here = surface_at(texel, finish);
    if finish.a == 0.0 { return Shaded(here.base_color, no_gloss()); }

    let ray = ray_through(u.camera, sample_position(texel), size);
    let point = ray.origin + ray.step * metres;
    let position = u.camera.position + world_direction(u.camera, point);
    let face = textureLoad(face_normal, texel, 0).xyz;
    let l = u.sun.direction;
    var sunlit = 0.0;
    if max(dot(here.n, l), dot(here.coat_n, l) * here.coat.x) > 0.0 && u.sun.illuminance.r > 0.0 {
        sunlit = sun_visibility(texel, point, position, face);
    }

    let at = viewed(here, -world_direction(u.camera, normalize(ray.step)), u.shading.multiple_scattering != 0u);
    var shaded = indirect_light(at, u.camera.origin + position, vec2f(finish.r, occlusion_at(texel)));
    shaded.color += (1.0 - at.coat_share) * emission_at(texel) + lamp_light(at, point, position, world_direction(u.camera, face));
    if sunlit > 0.0 { shaded.color += sunlit * reflected(at, l) * u.sun.illuminance; }

    let scale = u.metering.scale * shadow_tint(position);
    shaded.color *= scale;
    shaded.gloss.reflection *= scale;
    shaded.gloss.normal = view_direction(u.camera, shaded.gloss.normal);
    return shaded;
}
