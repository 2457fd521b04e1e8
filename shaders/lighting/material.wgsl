// glTF's whole BRDF: Appendix B, with the diffuse transmission, specular, anisotropy, iridescence, sheen and clearcoat
// extensions, in that order from the bottom up.
// Python provides `dfg_lut`, the DFG LUT of app/passes/lighting/dfg_lut.py.
//
//   n      the shading normal         l   toward the light
//   v      toward the viewer          h   halfway between l and v
//   alpha  roughness squared          f0  reflectance at normal incidence
#import lib/anisotropy
#import lib/brdf
#import lib/sheen
#import lib/thin_film
#import lighting/receiver
#import interfaces/extra_layers
#import interfaces/layers

const DFG_SIDE = 32.0;  // as in app/passes/lighting/dfg_lut.py

// The material at one point, once its textures have been read.
struct Surface {
    base_color: vec3f,
    metallic: f32,
    roughness: f32,
    n: vec3f,
    specular: vec4f,  // the dielectric's f0, and the weight of its reflection
    film: vec3f,  // iridescence: factor, index of refraction and thickness in nanometres
    sheen: vec4f,  // colour and roughness
    coat: vec2f,  // clearcoat: factor and roughness
    coat_n: vec3f,  // the clearcoat's normal
    anisotropy: vec4f,  // the direction of the greater roughness, and the strength
    translucency: vec4f,  // diffuse transmission: colour and factor
    thickness: f32,  // the metres beneath a translucent surface in which nothing shadows it; 0 for any other surface
}

// A surface of glTF's core material, with no extension.
fn core_surface(base_color: vec3f, metallic: f32, roughness: f32, n: vec3f) -> Surface {
    return Surface(base_color, metallic, roughness, n, vec4f(vec3f(DIELECTRIC_F0), 1.0), vec3f(), vec4f(), vec2f(), n, vec4f(), vec4f(), 0.0);
}

fn is_anisotropic(surface: Surface) -> bool {
    return HAS_ANISOTROPY && surface.anisotropy.w > 0.0;
}

fn is_translucent(surface: Surface) -> bool {
    return HAS_DIFFUSE_TRANSMISSION && surface.translucency.a > 0.0;
}

// The roughness of the isotropic lobe that is most like the surface's own. For an anisotropic lobe that is by the root
// mean square of its alphas, which gives its albedo to 3% on average.
fn lobe_roughness(surface: Surface) -> f32 {
    if !is_anisotropic(surface) { return surface.roughness; }
    return sqrt(length(anisotropic_alphas(surface.roughness, surface.anisotropy.w)) * sqrt(0.5));
}

// A surface, with all that depends on the viewer but not on the light.
struct Viewed {
    surface: Surface,
    v: vec3f,
    albedos: vec2f,  // the DFG terms: the specular lobe's directional albedo is f0 * x + y
    film_on_dielectric: vec3f,  // the thin film's Fresnel term over each kind of base
    film_on_metal: vec3f,
    boost: vec3f,  // scales the specular lobe, to compensate for multiple scattering among the microfacets
    sheen_albedo: f32,  // the sheen lobe's directional albedo
    coat_share: f32,  // the share of light that the clearcoat reflects
}

// Samples the DFG LUT. x and y are the specular lobe's scale and bias of f0, and z is the sheen lobe's albedo.
fn lobe_albedos(roughness: f32, cosine: f32) -> vec3f {
    let at = (vec2f(sqrt(saturate(cosine)), roughness) * (DFG_SIDE - 1.0) + 0.5) / DFG_SIDE;
    return textureSampleLevel(dfg_lut, linear_clamp, at, 0.0).xyz;
}

// Prepares a surface for lighting, as seen from the direction `v`.
fn viewed(surface: Surface, v: vec3f, multiple_scattering: bool) -> Viewed {
    let n_dot_v = saturate(abs(dot(surface.n, v)));
    var at = Viewed(surface, v, lobe_albedos(lobe_roughness(surface), n_dot_v).xy, vec3f(0.0), vec3f(0.0), vec3f(1.0), 0.0, 0.0);
    if HAS_IRIDESCENCE && surface.film.x > 0.0 {
        at.film_on_dielectric = thin_film_fresnel(surface.specular.rgb, surface.film.y, surface.film.z, n_dot_v);
        at.film_on_metal = thin_film_fresnel(surface.base_color, surface.film.y, surface.film.z, n_dot_v);
    }
    if multiple_scattering {  // Turquin 2019, "Practical Multiple Scattering Compensation for Microfacet Models"
        let f0 = mix(surface.specular.rgb, surface.base_color, surface.metallic);
        at.boost += f0 * (1.0 / (at.albedos.x + at.albedos.y) - 1.0);
    }
    if HAS_SHEEN { at.sheen_albedo = lobe_albedos(surface.sheen.a, n_dot_v).z; }
    if HAS_CLEARCOAT { at.coat_share = surface.coat.x * schlick(vec3f(DIELECTRIC_F0), dot(surface.coat_n, v)).x; }
    return at;
}

// The factors that multiply the diffuse lobe, the specular lobe, and the diffuse lobe of light from behind.
struct Shares {
    diffuse: vec3f,
    specular: vec3f,
    behind: vec3f,
}

// The lobes' factors for a Fresnel term of f0 * terms.x + terms.y: Schlick's for one light, or the DFG terms for IBL.
fn shares_of(at: Viewed, terms: vec2f) -> Shares {
    let surface = at.surface;
    var dielectric = surface.specular.rgb * terms.x + terms.y;
    var metal = surface.base_color * terms.x + terms.y;
    var withheld = largest_of(dielectric);
    // Multiple scattering gives a rough lobe back all that a high f0 reflects, so that must not reach the diffuse lobe too.
    if HAS_SPECULAR && largest_of(at.boost) > 1.0 { withheld = max(withheld, (largest_of(surface.specular.rgb) - DIELECTRIC_F0) / (1.0 - DIELECTRIC_F0)); }
    if HAS_IRIDESCENCE {
        let whole = terms.x + terms.y;
        dielectric = mix(dielectric, whole * at.film_on_dielectric, surface.film.x);
        metal = mix(metal, whole * at.film_on_metal, surface.film.x);
        withheld = mix(withheld, whole * largest_of(at.film_on_dielectric), surface.film.x);
    }
    let entering = (1.0 - surface.metallic) * max(1.0 - surface.specular.a * withheld, 0.0);
    var shares = Shares(entering * surface.base_color, at.boost * mix(surface.specular.a * dielectric, metal, surface.metallic), vec3f(0.0));
    if HAS_DIFFUSE_TRANSMISSION {
        shares.diffuse *= 1.0 - surface.translucency.a;
        shares.behind = entering * surface.translucency.a * surface.translucency.rgb;
    }
    return shares;
}

// The share of light that the sheen leaves for the layers beneath it.
fn beneath_sheen(surface: Surface, albedo: f32) -> f32 {
    return saturate(1.0 - largest_of(surface.sheen.rgb) * albedo);
}

// The specular BRDF beneath any clearcoat, without its Fresnel term.
fn base_lobe(surface: Surface, l: vec3f, v: vec3f, h: vec3f) -> f32 {
    if !is_anisotropic(surface) { return specular_lobe(surface.n, l, v, h, surface.roughness); }
    let frame = anisotropic_frame(surface.n, surface.anisotropy.xyz);
    return anisotropic_lobe(l * frame, v * frame, h * frame, anisotropic_alphas(surface.roughness, surface.anisotropy.w));
}

// The diffuse BTDF times the cosine, for l behind the surface. Its Fresnel term is that of l's mirror image in front.
fn transmitted_diffusely(at: Viewed, l: vec3f) -> vec3f {
    let n = at.surface.n;
    let weight = fresnel_weight(dot(at.v, unit_or(reflect(l, n) + at.v, vec3f(0.0))));
    let beneath = beneath_sheen(at.surface, at.sheen_albedo) * (1.0 - at.coat_share);
    return shares_of(at, vec2f(1.0 - weight, weight)).behind * (beneath * -dot(n, l) / PI);
}

// The luminance toward the viewer for each lux from l: the BSDF times the cosine.
fn reflected(at: Viewed, l: vec3f) -> vec3f {
    let surface = at.surface;
    let n = surface.n;
    if is_translucent(surface) && dot(n, l) < 0.0 { return transmitted_diffusely(at, l); }
    let h = unit_or(l + at.v, vec3f(0.0));
    let weight = fresnel_weight(dot(at.v, h));
    let shares = shares_of(at, vec2f(1.0 - weight, weight));
    var brdf = shares.diffuse / PI + shares.specular * base_lobe(surface, l, at.v, h);
    if HAS_SHEEN && largest_of(surface.sheen.rgb) > 0.0 {
        brdf *= beneath_sheen(surface, max(at.sheen_albedo, lobe_albedos(surface.sheen.a, dot(n, l)).z));
        brdf += surface.sheen.rgb * sheen_lobe(n, l, at.v, h, surface.sheen.a);
    }
    let base = brdf * max(dot(n, l), 0.0);
    if !HAS_CLEARCOAT || at.coat_share == 0.0 { return base; }
    let coat = specular_lobe(surface.coat_n, l, at.v, h, surface.coat.y) * max(dot(surface.coat_n, l), 0.0);
    return mix(base, vec3f(coat), at.coat_share);
}
