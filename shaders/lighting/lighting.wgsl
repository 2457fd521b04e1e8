// The light that a surface sends to the camera, in cd/m²: direct light from the sun and the punctual lights, and
// indirect light from probes or from the sky's image-based lighting (IBL), by the split sum (Karis 2013). In Python,
// `lighting_of` gathers all that this module reads. Directions are unit vectors in world space.
//
//   n         the shading normal           l         toward the light
//   v         toward the viewer            h         halfway between l and v
//   alpha     roughness squared            f0        reflectance at normal incidence
//   point     the point in view space      position  the same point in world space
//   face      the triangle's normal, in view space
//   at        the surface as seen from v: a `Viewed`, from lighting/material
#import lib/gloss
#import lighting/material
#import scene/view
#import interfaces/light
#import interfaces/lights
#import interfaces/probes
#import interfaces/shadow
#import interfaces/sun_caustics
#import interfaces/sun_transmittance

const BENT_NORMALS = 12;  // the lookups of indirect light in an anisotropic lobe

// A surface's luminance, and its sharpest reflection, which screen-space reflections may replace later.
struct Shaded {
    color: vec3f,
    gloss: Gloss,
}

// The specular lobe's dominant direction, which leans from the mirror direction toward the normal as roughness grows
// (Lagarde and de Rousiers 2014, "Moving Frostbite to PBR", section 4.9.3).
fn dominant_direction(n: vec3f, v: vec3f, roughness: f32) -> vec3f {
    let alpha = roughness * roughness;
    return unit_or(mix(n, reflect(-v, n), (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha)), n);
}

// The indirect light in a specular lobe, with specular occlusion: nearby surfaces hide less of a smooth lobe (Lagarde
// and de Rousiers 2014, section 4.10.2).
fn indirect_specular(ambient: Ambient, n: vec3f, v: vec3f, roughness: f32, occlusion: vec2f) -> vec3f {
    let alpha = roughness * roughness;
    let open = saturate(pow(abs(dot(n, v)) + occlusion.y + 1e-6, exp2(-16.0 * alpha - 1.0)) - 1.0 + occlusion.y);
    return occlusion.x * open * ambient_reflection(ambient, dominant_direction(n, v, roughness), roughness);
}

// The indirect light in an anisotropic lobe. One bent normal (McAuley 2015) only warps a reflection, so this averages
// several, spread over the microfacets' slopes in the rougher direction, which streaks it. `noise`, from 0 to 1, shifts
// them, for TAA to average.
fn anisotropic_specular(ambient: Ambient, n: vec3f, v: vec3f, roughness: f32, anisotropy: vec4f, occlusion: vec2f, noise: f32) -> vec3f {
    let along = anisotropic_frame(n, anisotropy.xyz)[0];
    let alphas = anisotropic_alphas(roughness, anisotropy.w);
    let spread = sqrt(max(alphas.x * alphas.x - alphas.y * alphas.y, 0.0));
    // The normals are spread more widely than the facets and weighted to match, or a light in GGX's long tail is noisy.
    let wider = clamp(0.6 / max(spread, 1e-6), 1.0, 2.5);
    var sum = vec4f(0.0);
    for (var index = 0; index < BENT_NORMALS; index++) {
        // This inverts the cumulative distribution of GGX's slopes in one direction.
        let share = 1.998 * (f32(index) + noise) / f32(BENT_NORMALS) - 0.999;
        let steepening = inverseSqrt(1.0 - share * share);
        let slope = wider * share * steepening;
        let facet = n + along * (spread * slope);
        let likelihood = pow(steepening * inverseSqrt(1.0 + slope * slope), 3.0);
        // A lookup is blurred by a quarter of the angle to the next normal, which hides the gap between them.
        let gap = 2.0 / f32(BENT_NORMALS) * wider * spread * steepening * steepening * steepening / dot(facet, facet);
        let blur = max(alphas.y, min(0.25 * gap, alphas.x));
        let bent = normalize(facet);
        // A facet counts by the area that the viewer sees of it, and by how much of its reflection clears the surface.
        let rise = max(dot(reflect(-v, bent), n), 0.0);
        let weight = likelihood * max(dot(facet, v), 0.0) * rise / (rise + sqrt(mix(spread * spread, 1.0, rise * rise)) + 1e-6) + 1e-6;
        sum += weight * vec4f(indirect_specular(ambient, bent, v, sqrt(blur), occlusion), 1.0);
    }
    return sum.rgb / sum.a;
}

// The indirect light at a point. `position` is in the scene's own coordinates.
fn ambient_on(position: vec3f, n: vec3f, v: vec3f, roughness: f32) -> Ambient {
    return ambient_at(position, n, v, dominant_direction(n, v, roughness));
}

// The indirect light that arrives in each of a surface's lobes, less what is occluded.
struct Incoming {
    diffuse: vec3f,
    specular: vec3f,
    coat: vec3f,
    behind: vec3f,  // as `diffuse`, on the far side of a translucent surface
}

// The indirect light in the lobes beneath any clearcoat. `occlusion` holds the material's occlusion map in x, and
// screen-space ambient occlusion in y.
fn incoming_light(ambient: Ambient, n: vec3f, v: vec3f, roughness: f32, occlusion: vec2f) -> Incoming {
    return Incoming(occlusion.x * occlusion.y * ambient.diffuse, indirect_specular(ambient, n, v, roughness, occlusion), vec3f(0.0), vec3f(0.0));
}

// The indirect light that a surface reflects.
fn indirect_light(at: Viewed, incoming: Incoming) -> Shaded {
    let surface = at.surface;
    let shares = shares_of(at, at.albedos);
    let beneath = beneath_sheen(surface, at.sheen_albedo) * (1.0 - at.coat_share);
    let matt = beneath * shares.diffuse + (1.0 - at.coat_share) * at.sheen_albedo * surface.sheen.rgb;
    var gloss = Gloss(false, lobe_roughness(surface), beneath * shares.specular, beneath * shares.specular * incoming.specular);
    var luminance = matt * incoming.diffuse + gloss.reflection;
    if HAS_DIFFUSE_TRANSMISSION { luminance += beneath * shares.behind * incoming.behind; }
    if HAS_CLEARCOAT && at.coat_share > 0.0 {
        let albedos = lobe_albedos(surface.coat.y, abs(dot(surface.coat_n, at.v)));
        let reflectance = vec3f(at.coat_share * (albedos.x + albedos.y));
        luminance += reflectance * incoming.coat;
        // Over a metal, the metal's own reflection is the one that is seen.
        if surface.coat.x > 0.25 && surface.metallic < 0.5 { gloss = Gloss(true, surface.coat.y, reflectance, reflectance * incoming.coat); }
    }
    return Shaded(luminance, gloss);
}

// The share of the sun that a surface sees. It is 0, with no shadow lookup, if the surface faces away or the sun is
// off. A clearcoat may catch the sun wherever the triangle does.
fn sunlight_on(n: vec3f, texel: vec2u, point: vec3f, position: vec3f, face: vec3f) -> f32 {
    let l = u.sun.direction;
    let is_facing = dot(n, l) > 0.0 || (HAS_CLEARCOAT && dot(world_direction(u.camera, face), l) > 0.0);
    if !is_facing || u.sun.illuminance.r <= 0.0 { return 0.0; }
    return sun_visibility(texel, point, position, face);
}

// As `sunlight_on`, for a translucent surface with this `thickness`, which the sun may light from either side.
fn sunlight_through(thickness: f32, texel: vec2u, point: vec3f, position: vec3f, face: vec3f) -> f32 {
    if u.sun.illuminance.r <= 0.0 { return 0.0; }
    let receiver = shadow_receiver(thickness, point, face, view_direction(u.camera, u.sun.direction));
    return sun_visibility(texel, receiver.position, position + world_direction(u.camera, receiver.position - point), receiver.face);
}

// The light of the sun and the punctual lights that a surface reflects. `sunlit` comes from `sunlight_on`.
fn direct_light(at: Viewed, sunlit: f32, point: vec3f, position: vec3f, face: vec3f) -> vec3f {
    var luminance = lamp_light(at, point, position, world_direction(u.camera, face));
    var sunlight = sun_refracted(position);
    let is_lit = sunlit > 0.0 || largest_of(sunlight) > 0.0;
    if sunlit > 0.0 { sunlight += sunlit * sun_tint(position); }
    if is_lit { luminance += sunlight * reflected(at, u.sun.direction) * u.sun.illuminance; }
    return luminance;
}
