// The lamps' illuminance on the ground, as `lamp_illuminance` gives it, times the camera's exposure. It is at half
// resolution, as a soft shadow is costly and the ground fills most of the picture.
#import lib/pixel
#import studio/ground
#import interfaces/lamp_illuminance

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_result()) { return; }
    let ray = world_ray(u.camera, 2.0 * vec2f(id.xy) + 1.0 + u.jitter.offset, size_of_depth());
    let steps = steps_to_ground(ray.origin, ray.step);
    var light = vec4f(0.0);
    if steps < EMPTY_DEPTH {
        let position = ray.origin + steps * ray.step;
        light = lamp_illuminance(view_direction(u.camera, position - u.camera.position), position, UP);
    }
    textureStore(result, id.xy, within_half(u.exposure.scale * light));
}
