// View space has x to the right, y up and z toward the viewer. `View` is the camera node's block.

const EMPTY_DEPTH = 1e9;

struct Ray {
    origin: vec3f,
    step: vec3f,  // for one metre of depth
}

// The ray, in view space, through a position given in pixels.
fn ray_through(view: View, position: vec2f, size: vec2u) -> Ray {
    let across = (2.0 * position / vec2f(size) - 1.0) * vec2f(1.0, -1.0) * view.half_extent;
    let parallel = f32(view.orthographic);
    return Ray(vec3f(across * parallel, 0.0), vec3f(across * (1.0 - parallel), -1.0));
}

fn world_direction(view: View, direction: vec3f) -> vec3f {
    return mat3x3f(view.right, view.up, view.back) * direction;
}

fn view_direction(view: View, direction: vec3f) -> vec3f {
    return direction * mat3x3f(view.right, view.up, view.back);
}
