// Applies the G-buffer's layers for glTF's material extensions to a pixel's material, and to the light that reaches it.
// Where a scene has none, all of it folds away. The symbols are those of lighting/lighting.
#import lib/noise
#import lighting/lighting
#import lighting/thickness

// The `anisotropy` of the `Surface` at a pixel.
fn anisotropy_at(texel: vec2u) -> vec4f {
    let stored = layer_at(texel, ANISOTROPY_LAYER);
    return vec4f(world_direction(u.camera, stored.xyz), stored.w);
}

// A pixel's texel of the clearcoat layer. The caller keeps it, as loading and decoding it twice slows the lighting pass.
fn coat_at(texel: vec2u) -> vec4f {
    if HAS_CLEARCOAT { return layer_at(texel, CLEARCOAT_LAYER); }
    return vec4f();
}

fn coat_normal(coat: vec4f) -> vec3f {
    return world_direction(u.camera, oct_decode(coat.zw));
}

// Completes a surface of the core material with the layers of its pixel. `coat` comes from `coat_at`.
fn with_layers(core: Surface, coat: vec4f, texel: vec2u, point: vec3f) -> Surface {
    var found = core;
    found.coat = coat.xy;
    found.coat_n = coat_normal(coat);
    if HAS_SPECULAR { found.specular = layer_at(texel, SPECULAR_LAYER); }
    if HAS_IRIDESCENCE { found.film = layer_at(texel, IRIDESCENCE_LAYER).xyz; }
    if HAS_SHEEN { found.sheen = layer_at(texel, SHEEN_LAYER); }
    if HAS_ANISOTROPY { found.anisotropy = anisotropy_at(texel); }
    if HAS_DIFFUSE_TRANSMISSION { found.translucency = layer_at(texel, DIFFUSE_TRANSMISSION_LAYER); }
    found.thickness = thickness_at(texel, point);
    return found;
}

// The share of the sun that the surface at a pixel sees, from either side if it is translucent.
fn layered_sunlight(n: vec3f, texel: vec2u, point: vec3f, position: vec3f, face: vec3f) -> f32 {
    let thickness = thickness_at(texel, point);
    if HAS_DIFFUSE_TRANSMISSION && thickness > 0.0 { return sunlight_through(thickness, texel, point, position, face); }
    return sunlight_on(n, texel, point, position, face);
}

// The indirect light in every lobe of the surface at a pixel. `occlusion` is as for `incoming_light`.
fn layered_incoming(ambient: Ambient, coat: vec4f, texel: vec2u, position: vec3f, n: vec3f, v: vec3f, roughness: f32, occlusion: vec2f) -> Incoming {
    var incoming = incoming_light(ambient, n, v, roughness, occlusion);
    let coat_n = coat_normal(coat);
    if coat.x > 0.0 { incoming.coat = indirect_specular(ambient, coat_n, v, coat.y, occlusion); }
    if HAS_ANISOTROPY && anisotropy_at(texel).w > 0.0 {
        let noise = select(0.5, gradient_noise(texel, u.jitter.phase), u.jitter.jittered != 0u);
        incoming.specular = anisotropic_specular(ambient, n, v, roughness, anisotropy_at(texel), occlusion, noise);
    }
    if HAS_DIFFUSE_TRANSMISSION && layer_at(texel, DIFFUSE_TRANSMISSION_LAYER).a > 0.0 {
        let beneath = position - n * select(0.0, layer_at(texel, THICKNESS_LAYER).x, HAS_THICKNESS);
        // Screen-space occlusion knows only the side that is seen.
        incoming.behind = occlusion.x * ambient_at(u.camera.origin + beneath, -n, -v, -n).diffuse;
    }
    return incoming;
}
