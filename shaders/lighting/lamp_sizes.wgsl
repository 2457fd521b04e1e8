// How a surface reflects a light that has a size: a rectangular area light, or a punctual one with a radius.
#import lighting/material
#import lighting/lamp_polygon

// The luminance toward the viewer from an area light, ignoring shadows: `reflected`, integrated over the rectangle.
// `matt` is its `arrival_on` the shading normal.
fn reflected_rectangle(at: Viewed, light: Rectangle, matt: Arrival) -> vec3f {
    let surface = at.surface;
    let n = surface.n;
    let h = unit_or(matt.l + at.v, vec3f(0.0));
    let weight = fresnel_weight(dot(at.v, h));
    var frame = frame_around(n);
    var alphas = vec2f(alpha_of_roughness(surface.roughness));
    if is_anisotropic(surface) {
        frame = anisotropic_frame(n, surface.anisotropy.xyz);
        alphas = anisotropic_alphas(surface.roughness, surface.anisotropy.w);
    }
    let glossy = glossy_terms(light, frame, at.v, alphas, at.albedos);
    var base = shares_of(at, vec2f(1.0 - weight, weight)).diffuse / PI * matt.illuminance;
    base += shares_of(at, glossy).specular * light.luminance;
    if HAS_SHEEN && largest_of(surface.sheen.rgb) > 0.0 {
        base *= beneath_sheen(surface, max(at.sheen_albedo, lobe_albedos(surface.sheen.a, dot(n, matt.l)).z));
        base += surface.sheen.rgb * sheen_lobe(n, matt.l, at.v, h, surface.sheen.a) * matt.illuminance;
    }
    if !HAS_CLEARCOAT || at.coat_share == 0.0 { return base; }
    let albedos = lobe_albedos(surface.coat.y, abs(dot(surface.coat_n, at.v))).xy;
    let coat = glossy_terms(light, frame_around(surface.coat_n), at.v, vec2f(alpha_of_roughness(surface.coat.y)), albedos);
    return mix(base, (coat.x + coat.y) * light.luminance, at.coat_share);
}

// A surface whose highlights are as wide as a source of this angular radius makes them (after Karis 2013). In a mirror,
// the highlight's peak is then the source's luminance.
fn widened(at: Viewed, angle: f32) -> Viewed {
    let roughness = vec2f(at.surface.roughness, at.surface.coat.y);
    let alpha = roughness * roughness;
    let wider = sqrt(sqrt(saturate(alpha * alpha + 0.25 * angle * angle)));
    var result = at;
    result.surface.roughness = wider.x;
    result.surface.coat.y = wider.y;
    return result;
}
