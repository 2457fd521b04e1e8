// Draws a cluster of triangles for each instance index, pulling the vertices from the scene's tables.
#import geometry/tables
#import scene/maps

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
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) id: u32,
    @location(1) @interpolate(flat, either) material: u32,
    @location(2) uvs: vec4f,
    @location(3) alpha: f32,
}

fn clip_position(point: vec3f, instance: Instance) -> vec4f {
    return u.camera.view_projection * (u.motion.movers[instance.mover] * vec4f(vec4f(point, 1.0) * instance.rows, 1.0));
}

fn corner_of(cluster_index: u32, index: u32) -> Corner {
    let cluster = clusters[cluster_index];
    let instance = instances[cluster.instance];
    let triangle = index / 3u;
    // A mirrored instance is wound the other way. Past a short cluster's end, each triangle is a single point.
    let corner = select(index % 3u, 2u - index % 3u, instance.mirrored != 0u) * u32(triangle < cluster.count);
    let vertex = triangles[cluster.first_triangle + min(triangle, cluster.count - 1u)][corner];
    let id = cluster_index * CLUSTER_TRIANGLES + triangle + 1u;
    return Corner(clip_position(positions[vertex].point, instance), id, vertex, instance.material);
}

@vertex
fn shared_vertex(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    let position = positions[vertex];
    return clip_position(position.point, instances[position.instance]);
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

fn is_cut_out(fragment: Cutout) -> bool {
    let at = Coordinates(fragment.uvs, dpdx(fragment.uvs), dpdy(fragment.uvs));
    let material = materials[fragment.material];
    return material.base_color.a * fragment.alpha * base_color_texel(fragment.material, at).a < material.alpha_cutoff;
}

@fragment
fn write_id(fragment: Solid) -> @location(0) u32 {
    return fragment.id;
}

@fragment
fn write_id_or_cut_out(fragment: Cutout) -> @location(0) u32 {
    if is_cut_out(fragment) { discard; }
    return fragment.id;
}

@fragment
fn cut_out(fragment: Cutout) {
    if is_cut_out(fragment) { discard; }
}
