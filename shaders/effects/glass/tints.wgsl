// Writes the transmittance map for coloured shadows. Each texel of the sun's view holds the depths of the glass's front
// and back, the share of light that the front lets in, and the share of that which leaves the back. Light is tinted but
// not bent; effects/caustics does that.
#import effects/glass/pane
#import scene/view

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_ids();
    if any(id.xy >= size) { return; }
    var tint = vec4u(bitcast<u32>(f32(EMPTY_DEPTH)), 0u, 0u, 0u);
    if textureLoad(ids, id.xy, 0).r != 0u {
        let pane = unpacked_pane(textureLoad(fronts, id.xy, 0));
        let z = textureLoad(reached, id.xy, 0).xy;
        let depths = vec2f(metres_from_z(u.camera, z.x), metres_from_z(u.camera, z.y));
        let cosine = abs(pane.normal.z);
        let face = pane.color * fresnel_transmittance(pane.material, cosine);
        var entering = mix(vec3f(1.0), pane.transmission * (1.0 - pane.metallic) * face, pane.alpha);
        var leaving = vec3f(1.0);
        if has_back(z) {
            // The glass is taken as a slab: the refracted path is the straight one times the ratio of their cosines.
            let material = &materials[pane.material];
            let bent = sqrt(1.0 - (1.0 - cosine * cosine) / (material.refraction * material.refraction));
            leaving = mix(leaving, face * exp(-material.absorption * (depths.y - depths.x) * cosine / max(bent, 1e-3)), pane.alpha);
        } else {
            let metres = open_thickness(pane.material, textureLoad(backs, id.xy, 0).r);
            entering *= mix(vec3f(1.0), exp(-materials[pane.material].absorption * metres), pane.alpha);
        }
        tint = vec4u(bitcast<vec2u>(depths), pack4x8unorm(vec4f(sqrt(entering), 0.0)), pack4x8unorm(vec4f(sqrt(leaving), 0.0)));
    }
    result[id.y * size.x + id.x] = tint;
}
