// The backdrop node's pass: replaces the sky in `color` with the backdrop, and draws the ground on that. Python defines
// IS_DITHERED, and substitutes studio/catching_ground if there is a ground.
#import lib/noise
#import lib/pixel
#import scene/view
#import interfaces/backdrop
#import studio/catching

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_color_out();
    if any(id.xy >= size) { return; }
    let metres = textureLoad(depth, id.xy, 0).r;
    let ground = caught_depth(id.xy, size, metres);
    if metres < EMPTY_DEPTH && ground >= EMPTY_DEPTH {
        textureStore(color_out, id.xy, textureLoad(color, id.xy, 0));
        return;
    }
    let uv = sample_position(id.xy) / vec2f(size);
    let direction = world_direction(u.camera, normalize(ray_through(u.camera, sample_position(id.xy), size).step));
    var seen = backdrop_at(uv, direction, select(pixel_span(u.camera, 1.0, size), 1e-4, u.camera.orthographic != 0u));
    if ground < EMPTY_DEPTH { seen = with_ground(seen, id.xy, point_at(u.camera, id.xy, size, ground), direction, uv); }
    if IS_DITHERED && u.params.shows != BACKDROP_KIND_COLOR {
        // Noise of about one step of 8-bit sRGB keeps so slow a gradient from showing bands.
        seen += vec4f(0.009 * (gradient_noise(id.xy, 0u) - 0.5) * sqrt(seen.rgb), 0.0);
    }
    textureStore(color_out, id.xy, within_half(max(seen, vec4f(0.0))));
}
