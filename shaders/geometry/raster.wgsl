// Draws a cluster of triangles for each instance index, pulling the vertices from the scene's tables.
#import geometry/tables
#import scene/maps
#import scene/vertices
#import world/pose

const CASTING_ALPHA = 0.5;  // of a blended surface

struct Corner {
    clip: vec4f,
    id: u32,
    vertex: u32,
    material: u32,
}

struct Solid {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) id: u32,
}

struct Cutout {
    @builtin(position) @invariant clip: vec4f,
    @location(0) @interpolate(flat, either) id: u32,
    @location(1) @interpolate(flat, either) material: u32,
    @location(2) uvs: vec4f,
    @location(3) alpha: f32,
}

fn clip_position(point: vec3f, instance: Instance) -> vec4f {
    var world = vec4f(point, 1.0) * instance.rows;
    if instance.mover != 0u { world = mover_matrix(instance.mover) * vec4f(world, 1.0); }
    let clip = u.camera.view_projection * vec4f(world, 1.0);
    return vec4f(clip.xy + clip.w * u.jitter.clip_shift, clip.zw);
}

fn is_mirrored(instance: Instance) -> bool {
    if instance.mover == 0u { return instance.mirrored != 0u; }
    let moved = mover_matrix(instance.mover);
    return (instance.mirrored != 0u) != (determinant(mat3x3f(moved[0], moved[1], moved[2])) < 0.0);
}

fn corner_of(cluster_index: u32, index: u32) -> Corner {
    let cluster = clusters[cluster_index];
    let instance = instances[cluster.instance];
    let triangle = index / 3u;
    // A mirrored instance is wound the other way. Past a short cluster's end, each triangle is a single point.
    let corner = select(index % 3u, 2u - index % 3u, is_mirrored(instance)) * u32(triangle < cluster.count);
    let vertex = triangles[cluster.first_triangle + min(triangle, cluster.count - 1u)][corner];
    let id = cluster_index * CLUSTER_TRIANGLES + triangle + 1u;
    return Corner(clip_position(point_of(vertex), instance), id, vertex, instance.material);
}

@vertex
fn shared_vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return clip_position(point_of(vertex), instances[positions[vertex].instance]);
}

@vertex
fn solid_vertex(@builtin(instance_index) cluster: u32, @builtin(vertex_index) index: u32) -> Solid {
    let corner = corner_of(cluster, index);
    return Solid(corner.clip, corner.id);
}

@vertex
fn cutout_vertex(@builtin(instance_index) cluster: u32, @builtin(vertex_index) index: u32) -> Cutout {
    let corner = corner_of(cluster, index);
    let vertex = vertices[corner.vertex];
    return Cutout(corner.clip, corner.id, corner.material, vertex.uvs, vertex_color(vertex).a);
}

fn alpha_of(fragment: Cutout) -> f32 {
    let at = Coordinates(fragment.uvs, dpdx(fragment.uvs), dpdy(fragment.uvs));
    return materials[fragment.material].base_color.a * fragment.alpha * base_color_texel(fragment.material, at).a;
}

@fragment
fn write_id(fragment: Solid) -> @location(0) u32 {
    return fragment.id;
}

@fragment
fn write_id_or_cut_out(fragment: Cutout) -> @location(0) u32 {
    if alpha_of(fragment) < materials[fragment.material].alpha_cutoff { discard; }
    return fragment.id;
}

@fragment
fn cut_out(fragment: Cutout) {
    let material = &materials[fragment.material];
    if alpha_of(fragment) < select(material.alpha_cutoff, CASTING_ALPHA, (material.flags & BLENDED) != 0u) { discard; }
}
