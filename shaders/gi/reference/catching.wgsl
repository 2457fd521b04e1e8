// What the reference needs of a ground, for when there is none. gi/reference/catching_ground describes these functions.
#import scene/view
#import gi/tracer/rays

fn ground_distance(origin: vec3f, direction: vec3f) -> f32 {
    return FAR;
}

fn off_the_ground(direction: vec3f) -> vec3f {
    return direction;
}

fn with_ground(behind: vec4f, ray: Ray, mirrored: vec4f, uv: vec2f) -> vec4f {
    return behind;
}
