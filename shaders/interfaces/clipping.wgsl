// A scene's clipping planes, which cut parts of it away. `position` and `origin` are points in world space, and `material`
// is a row of `materials`, as a plane may cut only some. By default there is no plane, and this code folds away.

const CLIPS = false;  // whether the scene has any plane

// Where a ray comes out of the space that is cut away.
struct Cut {
    steps: f32,  // how far along the ray; 0 if its origin is not cut away
    normal: vec3f,  // the plane's, which points into that space
    is_capped: bool,  // the material is that of a closed mesh, which the plane caps
    color: vec3f,  // the cap's base colour
}

// Whether a surface is cut away at a point.
fn is_clipped(position: vec3f, material: u32) -> bool {
    return false;
}

// The planes that cut a point away, with a bit for each.
fn clipping_planes(position: vec3f, material: u32) -> u32 {
    return 0u;
}

// The cut that a ray passes through on its way to a surface that is not cut away. The ray advances by `step`.
fn cut_along(origin: vec3f, step: vec3f, material: u32) -> Cut {
    return Cut();
}
