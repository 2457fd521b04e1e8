// What the lit node writes for a texel of a G-buffer: the exposed colour of its surface or of the sky, and its sharpest
// reflection for screen-space reflections (SSR).
#import interfaces/probes_debug
#import lib/pixel
#import lighting/shading

// `size` is the picture's, and `metres` the texel's depth.
fn write_seen(texel: vec2u, size: vec2u, metres: f32) {
    var shaded = Shaded(vec3f(0.0), no_gloss());
    let ray = ray_through(u.camera, shaded_position(texel), size);
    let direction = world_direction(u.camera, normalize(ray.step));
    if metres < EMPTY_DEPTH {
        shaded = shade(texel, size, metres);
    } else {
        let spread = select(pixel_span(u.camera, 1.0, size), 1e-4, u.camera.orthographic != 0u);
        shaded.color = u.exposure.scale * sky_backdrop(direction, spread);
    }
    let ball = probe_seen(u.camera.origin + u.camera.position + world_direction(u.camera, ray.origin), direction, metres * length(ray.step));
    if ball.a > 0.0 { shaded = Shaded(u.exposure.scale * ball.rgb, no_gloss()); }
    textureStore(color_out, texel, within_half(vec4f(shaded.color, 1.0)));
    textureStore(gloss_out, texel, packed_gloss(shaded.gloss));
}
