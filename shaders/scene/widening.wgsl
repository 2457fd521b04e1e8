// Where a camera draws a vertex. By default that is its own place. In a scene with lines or points, scene/thin_meshes
// replaces this module, or scene/thin_casters does for shadow maps.
#import interfaces/vertices

// The position at which a vertex is drawn, in its mesh's own space. `flags` and `placement` are its instance's.
fn drawn_point(vertex: u32, flags: u32, placement: mat4x3f) -> vec3f {
    return point_of(vertex);
}
