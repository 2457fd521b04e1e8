// The hardware rasteriser's vertex and fragment shaders, which draw a visibility buffer or a shadow map. Vertices are
// pulled from the scene's storage buffers. app/passes/raster/hardware.py picks the entry points for each batch.
#import raster/cluster_corners
#import raster/alpha
#import raster/insides
#import raster/views
#import scene/widening

// One corner of a triangle, with the triangle's id.
struct Corner {
    clip: vec4f,
    id: u32,
    vertex: u32,
    material: u32,
    position: vec3f,  // in world space, if the scene has clipping planes
}

// The varyings of an opaque triangle.
struct Solid {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) id: u32,
}

// The varyings of a triangle that is alpha tested, or that a clipping plane may cut.
struct Cutout {
    @builtin(position) @invariant clip: vec4f,
    @location(0) @interpolate(flat, either) id: u32,
    @location(1) @interpolate(flat, either) material: u32,
    @location(2) uvs: vec4f,
    @location(3) alpha: f32,
    @location(4) position: vec3f,
}

// Fetches and transforms corner `wound`, from 0 to 2, of the triangle whose id is `number` + 1.
fn corner_of(number: u32, wound: u32, view: u32) -> Corner {
    let cluster = clusters[number / CLUSTER_TRIANGLES];
    let instance = instances[cluster.instance];
    let triangle = number % CLUSTER_TRIANGLES;
    // A mirrored instance is wound the other way. Past a short cluster's end, triangles are degenerate.
    let corner = select(wound, 2u - wound, is_mirrored(instance)) * u32(triangle < cluster.count);
    let vertex = triangles[cluster.first_triangle + min(triangle, cluster.count - 1u)][corner];
    let placement = placement_of(instance);
    let point = drawn_point(vertex, instance.flags, placement);
    let position = select(vec3f(0.0), placement * vec4f(point, 1.0), CLIPS);
    return Corner(clip_position(point, placement, view), number + 1u, vertex, instance.material, position);
}

// The vertex shader of an indexed, depth-only draw, in which triangles share their vertices.
@vertex
fn shared_vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    let instance = instances[positions[vertex].instance];
    let placement = placement_of(instance);
    return clip_position(drawn_point(vertex, instance.flags, placement), placement, 0u);
}

@vertex
fn solid_vertex(@builtin(instance_index) instance: u32, @builtin(vertex_index) index: u32) -> Solid {
    let corner = corner_drawn(instance, index);
    return Solid(corner.clip, corner.id);
}

@vertex
fn cutout_vertex(@builtin(instance_index) instance: u32, @builtin(vertex_index) index: u32) -> Cutout {
    let corner = corner_drawn(instance, index);
    let vertex = vertices[corner.vertex];
    return Cutout(corner.clip, corner.id, corner.material, vertex.uvs, vertex_color(vertex).a, corner.position);
}

fn coordinates_of(fragment: Cutout) -> Coordinates {
    return Coordinates(fragment.uvs, dpdx(fragment.uvs), dpdy(fragment.uvs));
}

fn is_hole(fragment: Cutout, casts: bool) -> bool {
    return has_hole(fragment.material, coordinates_of(fragment), fragment.alpha, vec2u(fragment.clip.xy), fragment.id, casts);
}

fn is_cut_away(fragment: Cutout) -> bool {
    return CLIPS && is_clipped(fragment.position, fragment.material);
}

// With clipping planes, pipelines cull no face, and this culls the back faces that no cut exposes.
fn is_hidden_back(fragment: Cutout, is_front: bool) -> bool {
    if !CLIPS || is_front { return false; }
    let flags = instances[clusters[(fragment.id - 1u) / CLUSTER_TRIANGLES].instance].flags;
    return (flags & TWO_FACED) == 0u && !shows_inside(fragment.material);
}

@fragment
fn write_id(fragment: Solid) -> @location(0) u32 {
    return fragment.id;
}

@fragment
fn write_id_or_cut_out(fragment: Cutout, @builtin(front_facing) is_front: bool) -> @location(0) u32 {
    if is_hole(fragment, false) || is_cut_away(fragment) || is_hidden_back(fragment, is_front) { discard; }
    return fragment.id;
}

// The alpha test for a shadow map, which has no id to write.
@fragment
fn cut_out(fragment: Cutout) {
    if is_hole(fragment, true) || is_cut_away(fragment) { discard; }
}
