// Traces the path of each ray that gi/traced/aim has chosen. The first layer of `ends_out` gets the place of its last
// surface and the exposed light that it has found. The second gets the rest of that `PathEnd`.
#import lib/packing
#import lib/pixel
#import gi/tracer/path

const CAUSTIC_BLUR = 0.3;
const GLASS_BOUNCES = 6u;  // that a path may take besides those off opaque surfaces

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_ends_out()) { return; }
    let ray = textureLoad(rays, id.xy, 0);
    if ray.w == 0u { return; }
    seed_path(id.x + (id.y << 16u), u.temporal.index, 0u);
    let direction = oct_decode(unpack2x16snorm(ray.w));
    is_sharp = (ray.w & 2u) == 0u;
    let settings = PathSettings(select(SCATTERED_RAY, BOUNCE_RAY, is_sharp), u32(u.params.bounces) + GLASS_BOUNCES, CAUSTIC_BLUR, false, true);
    let path = trace_path(bitcast<vec3f>(ray.xyz), direction, settings);
    var light = path.emitted + path.sun * u.sun.illuminance + path.sky + path.steady;
    if path.distance == FAR { light = sky_luminance(direction, 0.0); }
    let exposed = finite(vec4f(u.exposure.scale * light, 0.0)).rgb;
    textureStore(ends_out, id.xy, 0, vec4u(bitcast<vec3u>(path_end.position), pack_rgb9e5(exposed)));
    let directions = pack4x8snorm(vec4f(oct_encode(path_end.n), oct_encode(path_end.v)));
    textureStore(ends_out, id.xy, 1, vec4u(directions, pack2x16unorm(vec2f(path_end.roughness, f32(path_end.is_first))), pack_rgb9e5(path_end.matt), pack_rgb9e5(path_end.glossy)));
}
