// The caps of clipping planes. Where the camera sees the inside of a closed mesh through a cut, the pixel is given the
// depth and the normal of the plane, so that the mesh looks solid.
#import interfaces/clipping
#import scene/view

// The cut that the ray through a `position` in the picture passes, on its way to a surface of this material.
fn cut_seen_at(position: vec2f, size: vec2u, material: u32) -> Cut {
    let ray = ray_through(u.camera, position, size);
    return cut_along(u.camera.position + world_direction(u.camera, ray.origin), world_direction(u.camera, ray.step), material);
}
