// Evaluates a material's factors and textures at a point of a triangle, for the raster passes and the path tracer.
// Python generates `materials`, `Map`, `u.scales`, and the functions `NAME_map` and `NAME_texel` for each texture.
#import interfaces/base_color
#import interfaces/surface_images
#import scene/tables
#import lib/color
#import lib/vectors
#import interfaces/detail
#import interfaces/wear

// What procedural detail does to the finish of a surface, or of its clearcoat.
struct Relief {
    slope: vec3f,  // the gradient of its height
    roughness: f32,  // added to the material's
    variance: f32,  // of the slopes that are too fine for the pixel
}

// The procedural detail at a point. Only interfaces/detail reads it.
struct SurfaceDetail {
    tint: vec3f,  // multiplies the base colour
    scuff: f32,  // how far scratches have paled it
    base: Relief,
    coat: Relief,
}

// A point on a triangle, with all that is needed to evaluate its material.
struct SurfacePoint {
    material: u32,
    at: Coordinates,
    color: vec4f,  // the vertex colour
    face: vec3f,  // the geometric normal; it, `normal` and `tangent` are those of the triangle's front
    normal: vec3f,
    tangent: vec4f,  // all 0 where the mesh has none
    side: f32,  // 1 where the triangle's front is seen, and -1 where its back is
    triangle: Triangle,
    uv_edges: mat2x4f,  // the change in both UV sets along each of the triangle's two edges
    rest: vec3f,  // the rest position: undeformed, in the mesh's own space, in metres
    footprint: f32,  // the metres of the surface that a pixel spans
    scale: f32,  // the metres in one unit of the mesh, by which a material's thickness is multiplied
    rest_edges: mat2x3f,  // the change in `rest` along each of the triangle's two edges
    rest_steps: mat3x3f,  // the derivatives of `rest`, as `at` has those of the UVs; and the front's normal among those
    detail: SurfaceDetail,  // `detailed` fills it in; the point's material needs that first
}

// A material's base colour and alpha, roughness and metallic at one point.
struct MaterialSample {
    color: vec4f,
    roughness: f32,
    metallic: f32,
}

// A base colour texel times its vertex colour. In a recoloured material it is a grey: 1 at a luminance of 1 / gain,
// and never above 1 / knee (Schlick 1994, "Fast Alternatives to Perlin's Bias and Gain Functions").
fn recolored(material: u32, color: vec4f) -> vec4f {
    if (materials[material].flags & REMAPPED) == 0u || materials[material].recolor.x == 0.0 { return color; }
    let curve = materials[material].recolor;
    let detail = curve.x * (luma_of(color.rgb) + 0.004);
    return vec4f(vec3f(detail / mix(1.0, detail, curve.y)), color.a);
}

// What a material's emissive factor is multiplied by at a point.
fn emission_mask(material: u32, at: Coordinates) -> vec3f {
    let flags = materials[material].flags;
    let texel = emissive_texel(material, at).rgb;
    return select(select(texel, vec3f(largest_of(texel)), (flags & GREY_EMISSION) != 0u), vec3f(1.0), (flags & FLAT_EMISSION) != 0u);
}

// Evaluates the material at a point: its factors, times its textures and the vertex colour, and then any
// detail and wear.
fn material_sample_of(here: SurfacePoint) -> MaterialSample {
    let material = &materials[here.material];
    var factors = vec2f(material.roughness, material.metallic) * metallic_roughness_texel(here.material, here.at).gb;
    if (material.flags & REMAPPED) != 0u { factors += vec2f(material.roughness_offset, material.metallic_offset); }
    let color = material.base_color * recolored(here.material, here.color * base_color_seen(base_color_texel(here.material, here.at), here));
    return aged(detailed_sample(MaterialSample(color_under_images(color, here), factors.x, factors.y), here.detail), here);
}

// Derives a tangent for a mesh that has none: the direction in which the map's U grows, and the bitangent's sign.
fn tangent_from_uvs(here: SurfacePoint, map: Map) -> vec4f {
    let first = map_uv(map, here.uv_edges[0], 0.0);
    let second = map_uv(map, here.uv_edges[1], 0.0);
    let winding = sign(first.x * second.y - first.y * second.x);
    let along_u = winding * (here.triangle.edges * vec2f(second.y, -first.y));
    // V runs down the image, and a normal map's green points up it.
    return vec4f(along_u, -winding * sign(dot(here.triangle.face, here.normal)));
}

// The tangent, the bitangent and the normal of a triangle's front. If the mesh has no tangents, `map` gives the UVs.
fn tangent_frame(here: SurfacePoint, map: Map) -> mat3x3f {
    let normal = here.normal;
    var tangent = here.tangent;
    if tangent.w == 0.0 { tangent = tangent_from_uvs(here, map); }
    let across = unit_or(tangent.xyz - normal * dot(normal, tangent.xyz), vec3f(0.0));
    return mat3x3f(across, cross(normal, across) * tangent.w, normal);
}

// Normal mapping: the shading normal of the visible side, perturbed by a `texel` of `map` if there is such a map.
fn normal_mapped(here: SurfacePoint, map: Map, texel: vec3f, scale: f32) -> vec3f {
    if map.lookup == 0u { return here.side * here.normal; }
    let bump = (2.0 * texel - 1.0) * vec3f(scale, scale, 1.0);
    return here.side * unit_or(tangent_frame(here, map) * bump, here.normal);
}

// The shading normal beneath any clearcoat: `normal_mapped`, with the point's detail.
fn bumped(here: SurfacePoint, map: Map, texel: vec3f, scale: f32) -> vec3f {
    return detailed_normal(normal_mapped(here, map, texel, scale), here.detail.base);
}

// KHR_materials_anisotropy: the direction in which the surface is rougher, and the strength in w. The direction is 0 on
// a mesh that has neither tangents nor UVs.
fn anisotropy_of(here: SurfacePoint) -> vec4f {
    let index = here.material;
    let material = &materials[index];
    var map = anisotropy_map(index);
    var texel = vec3f(1.0, 0.5, 1.0);
    if map.lookup != 0u { texel = anisotropy_texel(index, here.at).rgb; }
    // The tangents are the normal map's, or else those of the untransformed UVs.
    map.to_u = vec3f(1.0, 0.0, 0.0);
    map.to_v = vec3f(0.0, 1.0, 0.0);
    if normal_map(index).lookup != 0u { map = normal_map(index); }
    let turn = vec2f(cos(material.anisotropy_rotation), sin(material.anisotropy_rotation));
    let along = mat2x2f(turn, vec2f(-turn.y, turn.x)) * (2.0 * texel.rg - 1.0);
    return vec4f(unit_or(tangent_frame(here, map) * vec3f(along, 0.0), vec3f(0.0)), material.anisotropy * texel.b);
}

// KHR_materials_volume: the depth in metres that a material gives its volume beneath a point. It is 0 for a thin wall.
fn thickness_of(here: SurfacePoint) -> f32 {
    let material = &materials[here.material];
    return select(0.0, here.scale * material.thickness * thickness_texel(here.material, here.at).g, material.refraction > 0.0);
}

// The values of a material's extensions at one point.
struct Layers {
    specular: vec4f,  // the dielectric's F0, and the weight of its reflection
    coat: vec4f,  // the clearcoat's factor, roughness and octahedral normal
    sheen: vec4f,  // the sheen's colour and roughness
    film: vec4f,  // the iridescence's factor, and its film's index of refraction and thickness
    anisotropy: vec4f,  // as from `anisotropy_of`
    translucency: vec4f,  // the diffuse transmission's colour, less what the volume absorbs, and its factor
    thickness: f32,  // as from `thickness_of`
}

const PLAIN_LAYERS = Layers(vec4f(0.04, 0.04, 0.04, 1.0), vec4f(), vec4f(), vec4f(), vec4f(), vec4f(), 0.0);

// Evaluates a material's extensions at a point.
fn layers_of(here: SurfacePoint) -> Layers {
    let index = here.material;
    let material = &materials[index];
    let at = here.at;
    let bumps = material.clearcoat_normal_scale * u.scales.bumps;
    let thickness = thickness_of(here);
    let translucency = vec4f(diffuse_transmission_color_texel(index, at).rgb, diffuse_transmission_texel(index, at).a);
    let nanometres = mix(material.iridescence_thickness_min, material.iridescence_thickness_max, iridescence_thickness_texel(index, at).g);
    return Layers(
        saturate(material.dielectric * vec4f(specular_color_texel(index, at).rgb, specular_texel(index, at).a)),
        vec4f(
            material.clearcoat * clearcoat_texel(index, at).r,
            aged_roughness(detailed_roughness(material.clearcoat_roughness * clearcoat_roughness_texel(index, at).g, here.detail.coat)),
            oct_encode(detailed_normal(normal_mapped(here, clearcoat_normal_map(index), clearcoat_normal_texel(index, at).xyz, bumps), here.detail.coat)),
        ),
        saturate(vec4f(material.sheen_color, material.sheen_roughness) * vec4f(sheen_color_texel(index, at).rgb, sheen_roughness_texel(index, at).a)),
        vec4f(material.iridescence * iridescence_texel(index, at).r, material.iridescence_ior, nanometres, 0.0),
        anisotropy_of(here),
        saturate(vec4f(material.diffuse_transmission_color * exp(-material.absorption * thickness), material.diffuse_transmission) * translucency),
        thickness,
    );
}
