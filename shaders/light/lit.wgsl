// Luminance toward the camera, in cd/m², times the camera's exposure. Symbols are those of lib/brdf.
#import lib/brdf
#import lib/pixel
#import lib/sky
#import lib/view
#import port/emissive
#import port/shadow

const HORIZON_BLUR = 0.06;

fn sky_light(at: Surface, occlusion: f32, n: vec3f, v: vec3f) -> vec3f {
    let n_dot_v = saturate(dot(n, v));
    let terms = specular_albedo_terms(at.roughness, n_dot_v);
    let transmitted = (1.0 - at.metallic) * (1.0 - DIELECTRIC_F0 * terms.x - terms.y);
    // A rough lobe leans from the mirror direction toward the normal (Lagarde and de Rousiers 2014, section 4.9.3).
    let lobe = unit_or(mix(reflect(-v, n), n, at.roughness * at.roughness), n);
    let diffuse = transmitted * at.base_color * sky_diffuse(u.sky, n.y);
    let specular = (f0_of(at) * terms.x + terms.y) * sky_reflection(u.sky, lobe.y, at.roughness);
    return occlusion * (diffuse + specular);
}

fn luminance_at(texel: vec2u, size: vec2u) -> vec3f {
    let ray = ray_through(u.camera, vec2f(texel) + 0.5, size);
    let v = -world_direction(u.camera, normalize(ray.step));
    let metres = textureLoad(depth, texel, 0).r;
    if metres >= EMPTY_DEPTH { return sky_luminance(u.sky, -v.y, HORIZON_BLUR); }

    let finish = saturate(textureLoad(surface, texel, 0));
    let at = Surface(saturate(textureLoad(albedo, texel, 0).rgb), finish.b, finish.g);
    let n = world_direction(u.camera, unit_or(textureLoad(normal, texel, 0).xyz, vec3f(0.0, 0.0, 1.0)));
    var luminance = emission_at(texel) + sky_light(at, finish.r, n, v);

    let l = u.sun.direction;
    if dot(n, l) > 0.0 {
        let position = u.camera.position + world_direction(u.camera, ray.origin + ray.step * metres);
        let face = world_direction(u.camera, textureLoad(face_normal, texel, 0).xyz);
        luminance += brdf(at, n, l, v) * u.sun.illuminance * dot(n, l) * sun_visibility(position, face);
    }
    return luminance;
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(color_out);
    if any(id.xy >= size) { return; }
    textureStore(color_out, id.xy, within_half(vec4f(luminance_at(id.xy, size) * u.metering.scale, 1.0)));
}
