// Draws a backdrop that has no fine detail into a small image: a colour, a gradient or the blurred environment.
#import lib/color
#import lib/noise
#import lib/pixel
#import lib/vectors
#import scene/view
#import interfaces/light

const TAPS = 64;
const WIDEST = 0.35;  // the blur's greatest radius, in radians

// A pool of light under and behind the subject, as on a photographer's sweep. It is mixed in sRGB, to look even.
fn gradient_at(uv: vec2f) -> vec3f {
    let away = (uv - vec2f(0.5, 0.68)) * vec2f(0.95, 1.25);
    let share = (1.0 - exp(-1.6 * dot(away, away))) / 0.78;
    return linear_from_srgb(mix(srgb_from_linear(u.params.color), srgb_from_linear(u.params.edge_color), share));
}

fn blurred_sky(direction: vec3f) -> vec3f {
    let frame = frame_around(direction);
    let radius = WIDEST * u.params.blur;
    var tap = vec2f(1.0, 0.0);
    var sum = vec4f(0.0);
    for (var index = 0; index < TAPS; index++) {
        let area = (f32(index) + 0.5) / f32(TAPS);
        let toward = normalize(frame * vec3f(tap * radius * sqrt(area), 1.0));
        sum += (1.0 - area) * vec4f(sky_luminance(toward, 0.3 * radius), 1.0);
        tap = GOLDEN_TURN * tap;
    }
    return sum.rgb / sum.a;
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_result();
    if any(id.xy >= size) { return; }
    let position = vec2f(id.xy) + 0.5;
    var color = u.params.color;
    if u.params.shows == BACKDROP_KIND_GRADIENT {
        color = gradient_at(position / vec2f(size));
    } else if u.params.shows == BACKDROP_KIND_ENVIRONMENT {
        color = u.exposure.scale * blurred_sky(world_direction(u.camera, normalize(ray_through(u.camera, position, size).step)));
    }
    textureStore(result, id.xy, within_half(vec4f(color, 1.0)));
}
