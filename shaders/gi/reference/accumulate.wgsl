// The reference node's progressive path tracing. Each frame adds one path to the running mean of each pixel in one row
// of every ROWS, so that no submission grows with the picture.
//
// Python defines ROWS, HAS_BACKDROP and COUNTS_RAYS, and provides `last`, the mean so far, and `u.band`, the rows to trace.
#import lib/pixel
#import scene/view
#import gi/reference/catching
#import gi/tracer/path
#import interfaces/backdrop

// The place in the picture, from 0 to 1, whose backdrop a ray that has been refracted sees: where it is once it has gone
// as far again as it has come.
fn place_of_ray(ray: Ray, size: vec2u) -> vec2f {
    let start = ray.origin - u.camera.origin - u.camera.position;
    let point = view_direction(u.camera, start + length(start) * ray.step);
    return saturate(position_of(u.camera, vec3f(point.xy, min(point.z, -1e-9)), size) / vec2f(size));
}

// Traces one path through a position in pixels. Returns its luminance, and in alpha its number of rays or its
// coverage.
fn luminance_at(position: vec2f, size: vec2u) -> vec4f {
    var ray = ray_through(u.camera, position, size);
    var spread = select(pixel_span(u.camera, 1.0, size), 1e-4, u.camera.orthographic != 0u);
    if u.params.projection == REFERENCE_PROJECTION_EQUIRECTANGULAR {
        let angles = (position / vec2f(size) - 0.5) * vec2f(2.0 * PI, -PI);
        ray = Ray(vec3f(), vec3f(cos(angles.y) * sin(angles.x), sin(angles.y), -cos(angles.y) * cos(angles.x)));
        spread = PI / f32(size.y);
    }
    let origin = u.camera.origin + u.camera.position + world_direction(u.camera, ray.origin);
    let direction = normalize(world_direction(u.camera, ray.step));
    // Without a backdrop, the picture is one that a preset from 0.1 may have, and it keeps its dark rims.
    let settings = PathSettings(CAMERA_RAY, u32(u.params.bounces), u.params.caustic_blur, u.params.multiple_scattering != 0u, HAS_BACKDROP);
    let ground = ground_distance(origin, direction);
    var path_ray = Ray(origin, direction);
    if ground < FAR { path_ray = Ray(origin + ground * direction, off_the_ground(direction)); }
    let path = trace_path(path_ray.origin, path_ray.step, settings);
    let luminance = path.emitted + path.sun * u.sun.illuminance + path.sky + path.steady;
    var seen = select(vec4f(0.0), vec4f(mix(luminance, path.unlit.rgb / u.exposure.scale, path.unlit.a), 1.0), path.distance < FAR);

    let is_behind_glass = HAS_BACKDROP && ground == FAR && largest_of(path.through) > 0.0;
    if HAS_BACKDROP && (ground < FAR || path.distance == FAR || is_behind_glass) {
        var behind = Ray(origin, direction);
        if is_behind_glass { behind = Ray(path.left_at, path.leaving); }
        let uv = select(position / vec2f(size), place_of_ray(behind, size), is_behind_glass);
        let exposing = vec4f(vec3f(u.exposure.scale), 1.0);
        let mirrored = select(exposing * seen, vec4f(0.0), is_behind_glass);
        let backdrop = with_ground(backdrop_at(uv, behind.step, spread), behind, mirrored, uv) / exposing;
        let open = dot(path.through, vec3f(1.0 / 3.0)) * (1.0 - backdrop.a);
        seen = select(backdrop, vec4f(seen.rgb - path.sky_through + path.through * backdrop.rgb, 1.0 - open), is_behind_glass);
    } else if path.distance == FAR {
        seen = vec4f(sky_backdrop(direction, spread), 1.0);
    }
    return finite(vec4f(seen.rgb, select(seen.a, f32(path.rays), COUNTS_RAYS)));
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_mean_out();
    let top = u.band.top + id.y * ROWS;
    if id.x >= size.x || top >= u.band.bottom { return; }
    let turn = u.temporal.index % ROWS;
    let sample = u.temporal.index / ROWS;
    let texel = vec2u(id.x, top + turn);
    seed_path(texel.y * size.x + texel.x, sample, u.params.seed);
    let found = luminance_at(vec2f(texel) + random_vec2(), size);
    for (var row = 0u; row < min(ROWS, u.band.bottom - top); row++) {
        let place = vec2u(id.x, top + row);
        var mean = textureLoad(last, place, 0);
        if sample == 0u && row >= turn {
            mean = found;  // also fills the rows below, until their own turn comes
        } else if row == turn {
            mean += (found - mean) / f32(sample + 1u);
        }
        textureStore(mean_out, place, mean);
    }
}
