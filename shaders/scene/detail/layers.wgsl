// The detail node's interfaces/detail. Each node is a layer: a flat pattern, projected along the axes of each mesh's own
// space (triplanar mapping). app/passes/scene/detail_layers.py generates `detail_layers`, which applies them in turn.
#import scene/detail/marks

const PLANE_BLEND = 0.8;  // a plane takes part where the normal's share along its axis is this much of the largest

// What a kind of detail applies to; see `Recipe` in app/scene/detail_recipes.py.
struct DetailKind {
    bias: vec4f,
    scuffs: bool,
    on_base: bool,
    on_coat: bool,
}

// A point in its mesh's own space, and the layers' sum there so far.
struct DetailSum {
    point: vec3f,
    normal: vec3f,
    spans: mat2x3f,
    detail: SurfaceDetail,
}

// One projection of a pattern.
struct DetailPlane {
    axes: mat2x3f,  // U and V
    spot: Spot,
    weight: f32,
}

// `Marks` from several planes, with the slope in the mesh's space.
struct Marks3 {
    tint: vec4f,
    slope: vec3f,
    variance: f32,
}

fn plane_weights(normal: vec3f) -> vec3f {
    return blend_weights(abs(normal), PLANE_BLEND);
}

// Takes the heaviest plane out of `weights`. Most points have only one.
fn next_plane(weights: ptr<function, vec3f>, sum: DetailSum, layer: DetailLayer) -> DetailPlane {
    let weight = largest_of(*weights);
    let facing = take_heaviest(weights);
    let wanted = vec3f(vec3u(layer.axis) == vec3u(0u, 1u, 2u));
    // A face that the grain would end on gets a veneer, whose grain follows X, or else Z.
    let along = select(wanted, vec3f(1.0 - facing.x, 0.0, facing.x), dot(wanted, facing) > 0.5);
    let axes = mat2x3f(along, 1.0 - along - facing) * mat2x2f(layer.grain, vec2f(-layer.grain.y, layer.grain.x));
    let to_plane = transpose(axes) * layer.rate;
    let offset = layer.offset + vec2f(1.37, 0.71) * dot(facing * sign(sum.normal), vec3f(1.0, 2.0, 3.0));
    return DetailPlane(axes, Spot(to_plane * sum.point + offset, to_plane * sum.spans), weight);
}

fn with_plane(sum: Marks3, plane: DetailPlane, marks: Marks) -> Marks3 {
    let weight = plane.weight;
    return Marks3(sum.tint + weight * marks.tint, sum.slope + weight * (plane.axes * marks.slope), sum.variance + weight * weight * marks.variance);
}

fn added_relief(relief: Relief, other: Relief) -> Relief {
    return Relief(relief.slope + other.slope, relief.roughness + other.roughness, relief.variance + other.variance);
}

fn with_layer(before: DetailSum, marks: Marks3, layer: DetailLayer, kind: DetailKind, has_coat: bool) -> DetailSum {
    var sum = before;
    let tint = (marks.tint + kind.bias) * layer.strengths.xxxy;
    let bump = layer.strengths.z;
    let relief = Relief(bump * marks.slope, tint.a, bump * bump * marks.variance);
    if kind.scuffs { sum.detail.scuff += tint.g; } else { sum.detail.tint *= max(1.0 + tint.rgb, vec3f(0.0)); }
    if kind.on_base || !has_coat { sum.detail.base = added_relief(sum.detail.base, relief); }
    if kind.on_coat { sum.detail.coat = added_relief(sum.detail.coat, relief); }
    return sum;
}

fn detailed(here: SurfacePoint, spans: mat2x3f) -> SurfacePoint {
    // The triangle's edges and normal in both spaces give the map between those, however it is posed or deformed. The
    // inverse of one frame is its cross products over its determinant.
    let rest = here.rest_edges;
    let rest_face = unit_or(cross(rest[0], rest[1]), vec3f(0.0, 0.0, 1.0));
    let edges = here.triangle.edges;
    let inverse_area = 1.0 / max(abs(dot(here.triangle.face, here.face)), 1e-30) * sign(dot(here.triangle.face, here.face));
    let duals = mat3x3f(inverse_area * cross(edges[1], here.face), inverse_area * cross(here.face, edges[0]), here.face);
    let from_rest = duals * transpose(mat3x3f(rest[0], rest[1], rest_face));

    let bare = SurfaceDetail(vec3f(1.0), 0.0, Relief(), Relief());
    var found = here;
    found.detail = detail_layers(here, DetailSum(here.rest, unit_or(here.normal * from_rest, rest_face), spans, bare)).detail;
    found.detail.base.slope = from_rest * found.detail.base.slope;
    found.detail.coat.slope = from_rest * found.detail.coat.slope;
    return found;
}

fn detailed_sample(material: MaterialSample, detail: SurfaceDetail) -> MaterialSample {
    let color = material.color.rgb * detail.tint;
    let scuffed = mix(color, 0.15 + 0.85 * sqrt(max(color, vec3f(0.0))), clamp(detail.scuff, -0.002, 1.0));
    return MaterialSample(vec4f(scuffed, material.color.a), detailed_roughness(material.roughness, detail.base), material.metallic);
}

// The variance of the slopes that a pixel cannot resolve adds to α² (Olano and Baker 2010, "LEAN Mapping").
fn detailed_roughness(roughness: f32, relief: Relief) -> f32 {
    let varied = max(roughness + relief.roughness, 0.0);
    let alpha = varied * varied;
    return select(varied, sqrt(sqrt(alpha * alpha + relief.variance)), relief.variance > 0.0);
}

// Bump mapping by the surface gradient (Mikkelsen 2010, "Bump Mapping Unparametrized Surfaces on the GPU").
fn detailed_normal(normal: vec3f, relief: Relief) -> vec3f {
    return unit_or(normal - relief.slope + normal * dot(normal, relief.slope), normal);
}
