// What materials have beyond the core, in an array with a layer for each extension that the scene uses.
#import geometry/patch
#import materials/extensions

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(layers_out)) { return; }
    var specular = vec4f(0.04, 0.04, 0.04, 1.0);
    var coat = vec4f(0.0);  // factor, roughness and folded normal
    var sheen = vec4f(0.0);
    var film = vec4f(0.0);  // factor, index of refraction and thickness

    let seen = textureLoad(ids, id.xy, 0).r;
    if seen != 0u && (materials[instances[instance_index(seen)].material].flags & LAYERED) != 0u {
        let here = patch_at(id.xy, seen);
        let index = here.material;
        let material = &materials[index];
        let at = here.at;
        specular = saturate(material.specular * vec4f(specular_color_texel(index, at).rgb, specular_texel(index, at).a));
        sheen = saturate(material.sheen * vec4f(sheen_color_texel(index, at).rgb, sheen_roughness_texel(index, at).a));
        let bumps = material.clearcoat_normal_scale * u.scales.bumps;
        coat = vec4f(
            material.clearcoat * clearcoat_texel(index, at).r,
            material.clearcoat_roughness * clearcoat_roughness_texel(index, at).g,
            folded(bumped(here, clearcoat_normal_map(index), clearcoat_normal_texel(index, at).xyz, bumps)),
        );
        let ends = material.iridescence_thickness;
        let thickness = mix(ends.x, ends.y, iridescence_thickness_texel(index, at).g);
        film = vec4f(material.iridescence * iridescence_texel(index, at).r, material.iridescence_ior, thickness, 0.0);
    }
    if HAS_SPECULAR { textureStore(layers_out, id.xy, SPECULAR_LAYER, specular); }
    if HAS_CLEARCOAT { textureStore(layers_out, id.xy, CLEARCOAT_LAYER, coat); }
    if HAS_SHEEN { textureStore(layers_out, id.xy, SHEEN_LAYER, sheen); }
    if HAS_IRIDESCENCE { textureStore(layers_out, id.xy, IRIDESCENCE_LAYER, film); }
}
