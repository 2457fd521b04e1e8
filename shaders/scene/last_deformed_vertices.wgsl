// Implements interfaces/last_vertices for a scene with skins or morph targets, for motion vectors.
// Python provides `u.deformed.count`, `last_shape` (the vertices deformed by the previous pose) and `positions`.
#import interfaces/vertices

// The position that `point_of` gave for a vertex a frame ago.
fn last_point_of(vertex: u32) -> vec3f {
    if vertex >= u.deformed.count { return positions[vertex].point; }
    return textureLoad(last_shape, shape_texel(vertex), 0, 0).xyz;
}
