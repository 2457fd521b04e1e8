// Stands in for scene/widening in the shadow maps of a scene with lines or points. Points keep their true size. Lines
// collapse and cast nothing, as from close by their shadows would be far wider than they are drawn.
#import interfaces/vertices

fn drawn_point(vertex: u32, flags: u32, placement: mat4x3f) -> vec3f {
    return select(point_of(vertex), vec3f(0.0), (flags & THIN_LINES) != 0u);
}
