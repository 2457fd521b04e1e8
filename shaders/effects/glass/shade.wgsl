// Lights one layer of glass and composites it over the picture. It uses screen-space refraction at the front and the
// back face (Wyman 2005, "An Approximate Image-Space Approach for Interactive Refraction"), with Beer-Lambert
// absorption between them. Python defines HAS_DISPERSION, and provides `u.scales`.
#import effects/glass/behind
#import effects/glass/coverage
#import effects/glass/pane
#import interfaces/emission_peak
#import lib/dispersion
#import lighting/layered

const EDGE_FADE = 0.04;  // the share of the picture's height over which refraction fades out, past the picture's edge

// A view ray after it has passed through the glass, in view space.
struct TransmittedRay {
    point: vec3f,
    direction: vec3f,
    carried: vec3f,  // the ray's throughput
}

// Intersects a ray with the back face at `texel`, taken as a plane. Returns the face's normal, and the distance in w.
fn back_along(point: vec3f, direction: vec3f, texel: vec2u) -> vec4f {
    let back = point_at(u.camera, texel, size_of_ids(), metres_from_z(u.camera, textureLoad(reached, texel, 0).y));
    let normal = oct_decode(unpack2x16snorm(textureLoad(backs, texel, 0).r));
    let metres = dot(back - point, normal) / max(dot(direction, normal), 0.05);
    return vec4f(normal, clamp(metres, 0.0, 2.0 * distance(back, point)));
}

// Whether the layer has a volume of this material at `texel`.
fn has_back_of(material: u32, texel: vec2u) -> bool {
    if textureLoad(ids, texel, 0).r == 0u { return false; }
    return unpacked_pane(textureLoad(fronts, texel, 0)).material == material && has_back(textureLoad(reached, texel, 0).xy);
}

fn texel_near(position: vec2f) -> vec2u {
    return vec2u(clamp(position, vec2f(0.0), vec2f(size_of_ids() - 1u)));
}

// Searches from a ray's origin along `way` on screen, in steps that grow by the factor `growth`, for a back face that the
// ray could leave by. The result has the form of `back_along`'s, and is 0 if there is none.
fn back_toward(material: u32, point: vec3f, direction: vec3f, way: vec2f, growth: f32) -> vec4f {
    let start = pixel_of(point);
    for (var pixels = 2.0; pixels < 1024.0; pixels *= growth) {
        let texel = texel_near(start + pixels * way);
        if has_back_of(material, texel) {
            let back = back_along(point, direction, texel);
            if dot(back.xyz, direction) > 0.5 { return back; }
        }
    }
    return vec4f(0.0);
}

// Finds the next back face after total internal reflection at a face with the normal `side`. The result has the form of
// `back_along`'s. It looks inward from that face, and failing that, as near a corner, along the ray and to either side.
fn back_after(material: u32, point: vec3f, direction: vec3f, side: vec3f) -> vec4f {
    let inward = unit_or(vec3f(-side.x, side.y, 0.0), vec3f(0.0)).xy;
    let onward = unit_or(vec3f(pixel_of(point - 0.01 * point.z * direction) - pixel_of(point), 0.0), vec3f(0.0)).xy;
    for (var turn = 0; turn < i32(u.params.exit_searches); turn++) {
        let aside = select(0.0, f32(2 * turn - 5), turn > 1) * vec2f(-onward.y, onward.x);
        let back = back_toward(material, point, direction, select(onward + aside, inward, turn == 0), select(2.0, 1.25, turn == 1));
        if any(back != vec4f(0.0)) { return back; }
    }
    return vec4f(direction, 0.0);
}

// Refracts the view ray `sight` into a volume of glass at `point`, and out again through its back.
fn through_volume(pane: Pane, texel: vec2u, point: vec3f, sight: vec3f, ior: f32) -> TransmittedRay {
    let material = &materials[pane.material];
    var within = refract(sight, pane.normal, 1.0 / ior);
    var back = back_along(point, within, texel);
    let guess = texel_near(pixel_of(point + back.w * within));
    if has_back_of(pane.material, guess) {
        let better = back_along(point, within, guess);
        if dot(better.xyz, within) > 0.05 { back = better; }
    }
    var leaves = point + back.w * within;
    let there = depth_under(pixel_of(leaves));
    if there < -0.9999 * leaves.z && there > -point.z {  // the ray hits something in or under the glass
        let metres = min(distance(end_of_ray(point, within, -point.z), point), back.w);
        return TransmittedRay(point, within, exp(-material.absorption * metres));
    }
    var metres = back.w;
    var out = refract(within, -back.xyz, ior);
    if all(out == vec3f(0.0)) || dot(within, back.xyz) <= 0.05 {
        if dot(within, back.xyz) > 0.0 { within = reflect(within, back.xyz); }
        back = back_after(pane.material, leaves, within, back.xyz);
        leaves += back.w * within;
        metres += back.w;
        out = unit_or(refract(within, -back.xyz, ior), within);
    }
    return TransmittedRay(leaves, out, exp(-material.absorption * metres) * pane.color * fresnel_transmittance(pane.material, abs(dot(out, back.xyz))));
}

// As `through_volume`, for a mesh with no back face. It is taken as a slab that the ray crosses in `metres`.
fn through_slab(pane: Pane, point: vec3f, sight: vec3f, ior: f32, metres: f32) -> TransmittedRay {
    let absorption = materials[pane.material].absorption;
    let within = refract(sight, pane.normal, 1.0 / ior);
    let reach = distance(end_of_ray(point, within, -point.z), point);
    if reach < metres { return TransmittedRay(point, within, exp(-absorption * reach)); }
    return TransmittedRay(point + metres * within, sight, exp(-absorption * metres));
}

// The view ray once it has left the glass, for light at a `place` in the spectrum of lib/dispersion.
fn transmitted_ray(pane: Pane, texel: vec2u, point: vec3f, sight: vec3f, place: f32) -> TransmittedRay {
    let material = &materials[pane.material];
    let ior = mix(1.0, dispersed_ior(material.refraction, material.dispersion, place), u.params.refraction);
    if has_back(textureLoad(reached, texel, 0).xy) { return through_volume(pane, texel, point, sight, ior); }
    let metres = open_thickness(pane.material, textureLoad(backs, texel, 0).r);
    if metres > 0.0 { return through_slab(pane, point, sight, ior, metres); }
    return TransmittedRay(point, sight, vec3f(1.0));
}

// The light that a transmitted ray sees, in cd/m² times the exposure, with premultiplied alpha. Off screen it comes from
// the probes or the sky, unless the picture's edge is transparent there.
fn light_along(ray: TransmittedRay, pane: Pane, texel: vec2u, point: vec3f, position: vec3f) -> vec4f {
    let size = vec2f(size_of_ids());
    let f0 = sqrt(largest_of(materials[pane.material].dielectric.rgb));
    let bending = select(1.6, saturate(4.0 * f0), materials[pane.material].refraction > 0.0);
    let spread = pane.roughness * pane.roughness * bending;  // in radians
    var found = vec4f(0.0, 0.0, 0.0, 1.0);
    var trust = 0.0;
    if ray.direction.z < -0.02 {
        let end = end_of_ray(ray.point, ray.direction, -point.z);
        var place = pixel_of(end);
        if depth_under(place) < -point.z { place = vec2f(texel) + 0.5; }
        let radius = spread * distance(end, ray.point) / pixel_span(u.camera, -end.z, size_of_ids());
        found = picture_at(place, min(radius, 0.1 * size.y), texel);
        let outside = max(-place, place - size);
        trust = 1.0 - ramp(0.0, EDGE_FADE * size.y, max(outside.x, outside.y));
    }
    if trust < 1.0 {
        let direction = world_direction(u.camera, ray.direction);
        let ambient = ambient_at(u.camera.origin + position, direction, direction, direction);
        let around = u.exposure.scale * ambient_reflection(ambient, direction, sqrt(min(spread, 1.0)));
        found = mix(found.a * vec4f(around, 1.0), found, trust);
    }
    return found;
}

// The colour of a pixel of glass: reflected, emitted and transmitted light, blended by alpha over the colour `under`.
fn shaded(texel: vec2u, under: vec4f) -> vec4f {
    var pane = unpacked_pane(textureLoad(fronts, texel, 0));
    let material = &materials[pane.material];
    let ray = ray_through(u.camera, sample_position(texel), size_of_ids());
    let point = ray.origin + ray.step * metres_from_z(u.camera, textureLoad(reached, texel, 0).x);
    let position = u.camera.position + world_direction(u.camera, point);
    let sight = normalize(ray.step);
    pane.normal = normalize(pane.normal - sight * max(0.01 + dot(pane.normal, sight), 0.0));

    let n = world_direction(u.camera, pane.normal);
    var core = core_surface(pane.color, pane.metallic, pane.roughness, n);
    core.specular = material.dielectric;
    let coat = coat_at(texel);
    var at = viewed(with_layers(core, coat, texel, point), -world_direction(u.camera, sight), u.shading.multiple_scattering != 0u);
    // The light that would have been diffuse, to either side, is transmitted instead (KHR_materials_transmission).
    var clear = at;
    clear.surface.translucency = vec4f(0.0);
    let beneath = beneath_sheen(at.surface, at.sheen_albedo) * (1.0 - at.coat_share);
    let entering = pane.transmission * beneath * shares_of(clear, at.albedos).diffuse;
    at.surface.base_color *= 1.0 - pane.transmission * (1.0 - pane.metallic);
    at.surface.translucency *= vec4f(vec3f(1.0 - pane.transmission), 1.0);

    let sunlit = layered_sunlight(n, texel, point, position, pane.normal);
    let ambient = ambient_on(u.camera.origin + position, n, at.v, pane.roughness);
    let incoming = layered_incoming(ambient, coat, texel, position, n, at.v, pane.roughness, vec2f(1.0));
    let emitted = (1.0 - at.coat_share) * emission_peak(u.scales.emission * material.emissive, pane.material) * pane.glow;
    var light = u.exposure.scale * (indirect_light(at, incoming).color + direct_light(at, sunlit, point, position, pane.normal) + emitted);

    // Dispersion takes a ray for each channel. Under TAA that ray's wavelength varies, which makes the spectrum continuous.
    let disperses = HAS_DISPERSION && material.dispersion > 0.0 && material.refraction > 1.0;
    let shift = select(0.0, CHANNEL_REACH * (2.0 * gradient_noise(texel, u.jitter.phase) - 1.0), u.jitter.jittered != 0u);
    var open = vec3f(0.0);
    for (var channel = 0; channel < select(1, 3, disperses); channel++) {
        let transmitted = transmitted_ray(pane, texel, point, sight, select(0.0, f32(channel - 1) + shift, disperses));
        let behind = light_along(transmitted, pane, texel, point, position);
        let passed = entering * transmitted.carried * select(vec3f(1.0), vec3f(vec3i(0, 1, 2) == vec3i(channel)), disperses);
        light += passed * behind.rgb;
        open += passed * (1.0 - behind.a);
    }
    return mix(under, with_coverage(light, open), pane.alpha);
}

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_color_out()) { return; }
    var result = textureLoad(color, id.xy, 0);
    if textureLoad(ids, id.xy, 0).r != 0u { result = within_half(finite(shaded(id.xy, result))); }
    textureStore(color_out, id.xy, result);
}
