// Where rays leave a surface of the G-buffer. Python defines LOD_BIAS, in pixels, for meshes with levels of detail.
#import lib/vectors
#import scene/view

struct RayStart {
    position: vec3f,  // in world space
    lift: f32,  // how far to move it along the triangle's normal, to be clear of the triangle
}

// The start for the pixel `texel`, whose depth is `metres`. `bias` is in pixels.
fn ray_start(texel: vec2u, size: vec2u, metres: f32, bias: f32) -> RayStart {
    let rounding = 1e-6 * (largest_of(abs(u.camera.position)) + 8.0 * length(point_at(u.camera, texel, size, metres)));
    let lift = (bias + LOD_BIAS) * pixel_span(u.camera, metres, size) + rounding;
    // In a corner the normal alone would run along the other wall, so the point moves toward the camera too.
    return RayStart(u.camera.position + world_direction(u.camera, point_at(u.camera, texel, size, metres - 0.5 * lift)), lift);
}
