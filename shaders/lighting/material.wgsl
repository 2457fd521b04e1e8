// glTF's whole BRDF: Appendix B, with the specular, iridescence, sheen and clearcoat extensions, in that order from the
// bottom up. Python provides `dfg_lut`, the DFG LUT of app/passes/lighting/dfg_lut.py.
//
//   n      the shading normal         l   toward the light
//   v      toward the viewer          h   halfway between l and v
//   alpha  roughness squared          f0  reflectance at normal incidence
#import lib/brdf
#import lib/sheen
#import lib/thin_film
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
    var at = Viewed(surface, v, lobe_albedos(surface.roughness, n_dot_v).xy, vec3f(0.0), vec3f(0.0), vec3f(1.0), 0.0, 0.0);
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

// The factors that multiply the diffuse lobe and the specular lobe.
struct Shares {
    diffuse: vec3f,
    specular: vec3f,
}

// The lobes' factors for a Fresnel term of f0 * terms.x + terms.y: Schlick's for one light, or the DFG terms for IBL.
fn shares_of(at: Viewed, terms: vec2f) -> Shares {
    let surface = at.surface;
    var dielectric = surface.specular.rgb * terms.x + terms.y;
    var metal = surface.base_color * terms.x + terms.y;
    var withheld = largest_of(dielectric);
    if HAS_IRIDESCENCE {
        let whole = terms.x + terms.y;
        dielectric = mix(dielectric, whole * at.film_on_dielectric, surface.film.x);
        metal = mix(metal, whole * at.film_on_metal, surface.film.x);
        withheld = mix(withheld, whole * largest_of(at.film_on_dielectric), surface.film.x);
    }
    let diffuse = (1.0 - surface.metallic) * max(1.0 - surface.specular.a * withheld, 0.0) * surface.base_color;
    return Shares(diffuse, at.boost * mix(surface.specular.a * dielectric, metal, surface.metallic));
}

// The share of light that the sheen leaves for the layers beneath it.
fn beneath_sheen(surface: Surface, albedo: f32) -> f32 {
    return saturate(1.0 - largest_of(surface.sheen.rgb) * albedo);
}

// The luminance toward the viewer for each lux from l: the BRDF times the cosine.
fn reflected(at: Viewed, l: vec3f) -> vec3f {
    let surface = at.surface;
    let n = surface.n;
    let h = unit_or(l + at.v, vec3f(0.0));
    let weight = fresnel_weight(dot(at.v, h));
    let shares = shares_of(at, vec2f(1.0 - weight, weight));
    var brdf = shares.diffuse / PI + shares.specular * specular_lobe(n, l, at.v, h, surface.roughness);
    if HAS_SHEEN && largest_of(surface.sheen.rgb) > 0.0 {
        brdf *= beneath_sheen(surface, max(at.sheen_albedo, lobe_albedos(surface.sheen.a, dot(n, l)).z));
        brdf += surface.sheen.rgb * sheen_lobe(n, l, at.v, h, surface.sheen.a);
    }
    let base = brdf * max(dot(n, l), 0.0);
    if !HAS_CLEARCOAT || at.coat_share == 0.0 { return base; }
    let coat = specular_lobe(surface.coat_n, l, at.v, h, surface.coat.y) * max(dot(surface.coat_n, l), 0.0);
    return mix(base, vec3f(coat), at.coat_share);
}
