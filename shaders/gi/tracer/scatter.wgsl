// BRDF importance sampling for the path tracer: chooses the direction in which a path leaves a surface, and gives its
// probability density (PDF). The symbols n, v, l and h are those of lighting/material. Python provides `u.scales`.
#import lighting/material
#import gi/tracer/rays

const HAS_LAYERS = HAS_SPECULAR || HAS_CLEARCOAT || HAS_SHEEN || HAS_IRIDESCENCE || HAS_ANISOTROPY || HAS_DIFFUSE_TRANSMISSION;

// The material at a hit, as seen from `v`, with its roughness raised to at least `least_roughness`.
fn surface_of(point: SurfacePoint, v: vec3f, least_roughness: f32) -> Surface {
    let here = detailed(point, mat2x3f());
    let index = here.material;
    let material = &materials[index];
    var n = bumped(here, normal_map(index), normal_texel(index, here.at).xyz, material.normal_scale * u.scales.bumps);
    n = facing(n, v);
    var layers = PLAIN_LAYERS;
    if HAS_LAYERS && (material.flags & LAYERED) != 0u { layers = layers_of(here); }
    let sampled = material_sample_of(here);
    let coat = vec2f(layers.coat.x, max(layers.coat.y, least_roughness));
    let coat_n = select(n, facing(oct_decode(layers.coat.zw), v), coat.x > 0.0);
    let roughness = max(saturate(sampled.roughness), least_roughness);
    return Surface(saturate(sampled.color.rgb), saturate(sampled.metallic), roughness, n, layers.specular, layers.film.xyz, layers.sheen, coat, coat_n, layers.anisotropy, layers.translucency, 0.0);
}

// Bends a shading normal back toward the viewer, as a smoothed or bumped normal can point away.
fn facing(n: vec3f, v: vec3f) -> vec3f {
    return normalize(n + v * max(0.01 - dot(n, v), 0.0));
}

// The probabilities of sampling the specular lobe (x) and the clearcoat's (y). Other samples are cosine-weighted, and z is
// the share of those that go through the surface.
fn lobe_probabilities(at: Viewed) -> vec3f {
    let shares = shares_of(at, at.albedos);
    let matt = largest_of(shares.diffuse) + largest_of(at.surface.sheen.rgb) + largest_of(shares.behind);
    let glossy = largest_of(shares.specular);
    let coat = sqrt(at.coat_share);
    return vec3f((1.0 - coat) * sqrt(glossy) / max(sqrt(glossy) + sqrt(matt), 1e-9), coat, largest_of(shares.behind) / max(matt, 1e-9));
}

// The microfacets of a specular lobe, in the terms of lib/anisotropy.
struct Facets {
    frame: mat3x3f,
    alphas: vec2f,
}

fn isotropic_facets(n: vec3f, roughness: f32) -> Facets {
    return Facets(frame_around(n), vec2f(alpha_of_roughness(roughness)));
}

fn base_facets(surface: Surface) -> Facets {
    if !is_anisotropic(surface) { return isotropic_facets(surface.n, surface.roughness); }
    return Facets(anisotropic_frame(surface.n, surface.anisotropy.xyz), anisotropic_alphas(surface.roughness, surface.anisotropy.w));
}

fn coat_facets(surface: Surface) -> Facets {
    return isotropic_facets(surface.coat_n, surface.coat.y);
}

// Samples a microfacet normal from the GGX distribution of visible normals (VNDF).
fn sample_facet(facets: Facets, v: vec3f) -> vec3f {
    return facets.frame * anisotropic_visible_facet(v * facets.frame, facets.alphas, random_vec2());
}

// As `sample_facet`, for an isotropic lobe about the normal `n`.
fn sample_visible_normal(v: vec3f, n: vec3f, roughness: f32) -> vec3f {
    return sample_facet(isotropic_facets(n, roughness), v);
}

// The PDF of `l` as the reflection of `v` about a visible normal (Heitz 2018, "Sampling the GGX Distribution of Visible
// Normals").
fn reflection_pdf(facets: Facets, l: vec3f, v: vec3f) -> f32 {
    let seen = v * facets.frame;
    let h = unit_or(l + v, vec3f()) * facets.frame;
    return anisotropic_distribution(h, facets.alphas) / (2.0 * (max(seen.z, 1e-4) + smith_root(seen, facets.alphas)));
}

// Whether light from `l` can reach the viewer. `outward` is the geometric normal on the viewer's side.
fn is_open_to(surface: Surface, outward: vec3f, l: vec3f) -> bool {
    return dot(l, outward) > 0.0 || (is_translucent(surface) && dot(l, surface.n) < 0.0);
}

// The PDF, per steradian, with which `sample_brdf` returns `l`.
fn brdf_pdf(at: Viewed, lobes: vec3f, l: vec3f) -> f32 {
    let surface = at.surface;
    let cosine = dot(surface.n, l);
    var pdf = saturate(1.0 - lobes.x - lobes.y) * cosine * select(-lobes.z, 1.0 - lobes.z, cosine > 0.0) / PI;
    pdf += lobes.x * reflection_pdf(base_facets(surface), l, at.v);
    if HAS_CLEARCOAT { pdf += lobes.y * reflection_pdf(coat_facets(surface), l, at.v); }
    return pdf;
}

// Samples a direction from one of the lobes. `lobes` comes from `lobe_probabilities`.
fn sample_brdf(at: Viewed, lobes: vec3f) -> vec3f {
    let surface = at.surface;
    let choice = random_float();
    if choice < lobes.x + lobes.y {
        var facets = base_facets(surface);
        if HAS_CLEARCOAT && choice >= lobes.x { facets = coat_facets(surface); }
        return reflect(-at.v, sample_facet(facets, at.v));
    }
    let randoms = random_vec2();
    let turn = 2.0 * PI * randoms.y;
    let side = select(1.0, -1.0, is_translucent(surface) && random_float() < lobes.z);
    return frame_around(surface.n) * vec3f(sqrt(randoms.x) * vec2f(cos(turn), sin(turn)), side * sqrt(1.0 - randoms.x));
}

// The direction in which a path leaves glass, and the factor on its throughput.
struct GlassSample {
    l: vec3f,
    weight: vec3f,
}

// Samples reflection or transmission, for KHR_materials_transmission. `ratio` is the index of refraction on the
// viewer's side over that on the far side, or 0 at a thin wall.
fn sample_glass(at: Viewed, tint: vec3f, ratio: f32) -> GlassSample {
    let surface = at.surface;
    let v = at.v;
    let n = surface.n;
    let off_coat = HAS_CLEARCOAT && at.coat_share > 0.0 && random_float() < at.coat_share;
    var facets = base_facets(surface);
    if off_coat { facets = coat_facets(surface); }
    let h = sample_facet(facets, v);
    let mirrored = reflect(-v, h);
    if off_coat { return GlassSample(mirrored, vec3f(anisotropic_masking(mirrored * facets.frame, facets.alphas))); }
    var passed = reflect(mirrored, n);
    var cosine = dot(v, h);
    if ratio > 0.0 {
        passed = refract(-v, h, ratio);
        if ratio > 1.0 { cosine = abs(dot(passed, h)); }  // Schlick's form wants the angle in the thinner medium
    }
    let total_reflection = all(passed == vec3f(0.0));
    let fresnel = select(surface.specular.a * mix(schlick(surface.specular.rgb, cosine), at.film_on_dielectric, surface.film.x), vec3f(1.0), total_reflection);
    let reflects = total_reflection || random_float() < largest_of(fresnel);
    let l = select(passed, mirrored, reflects);
    let unmasked = anisotropic_masking(select(-l, l, reflects) * facets.frame, facets.alphas);
    return GlassSample(l, select(tint, fresnel / max(largest_of(fresnel), 1e-9), reflects) * unmasked);
}
