// Reads a scene's lights as they are in this frame. Python provides the buffers `lamps` and `pose`.
#import lib/vectors
#import scene/pose

// A row of `lamps`, moved to where the scene's pose puts it.
fn lamp_in_world(index: u32) -> Lamp {
    var lamp = lamps[index];
    if lamp.transform_index != 0u {
        let moved = pose_matrix(lamp.transform_index);
        lamp.position = moved * vec4f(lamp.position, 1.0);
        lamp.direction = unit_or(moved * vec4f(lamp.direction, 0.0), lamp.direction);
    }
    return lamp;
}
