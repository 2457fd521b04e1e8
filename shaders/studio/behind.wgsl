// The backdrop node's pass: replaces the sky in `color` with the backdrop, and draws the ground on that. Python defines
// IS_DITHERED, and substitutes studio/catching_ground if there is a ground.
#import lib/noise
#import lib/pixel
#import scene/view
#import interfaces/backdrop
#import raster/fragments/each_pixel
#import studio/catching

fn changed(fragment: Fragment, color: vec4f) -> vec4f {
    let size = size_of_color_out();
    let texel = fragment.texel;
    let ground = caught_depth(texel, size, fragment.metres);
    if fragment.metres < EMPTY_DEPTH && ground >= EMPTY_DEPTH { return color; }
    let uv = sample_position(texel) / vec2f(size);
    let direction = world_direction(u.camera, normalize(ray_through(u.camera, sample_position(texel), size).step));
    var seen = backdrop_at(uv, direction, select(pixel_span(u.camera, 1.0, size), 1e-4, u.camera.orthographic != 0u));
    if ground < EMPTY_DEPTH { seen = with_ground(seen, texel, point_at(u.camera, texel, size, ground), direction, uv); }
    if IS_DITHERED && u.params.shows != BACKDROP_KIND_COLOR {
        // Noise of about one step of 8-bit sRGB keeps so slow a gradient from showing bands.
        seen += vec4f(0.009 * (gradient_noise(texel, 0u) - 0.5) * sqrt(seen.rgb), 0.0);
    }
    return max(seen, vec4f(0.0));
}
