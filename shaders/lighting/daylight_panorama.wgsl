// Implements interfaces/panorama for the daylight node. `u.sky.turn` holds the cosine and the sine of the sky's
// rotation about +Y.

fn sky_is_panorama() -> f32 {
    return u.sky.is_panorama;
}

fn into_panorama(direction: vec3f) -> vec3f {
    let turn = u.sky.turn;
    return vec3f(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

fn out_of_panorama(direction: vec3f) -> vec3f {
    let turn = u.sky.turn;
    return vec3f(dot(turn, direction.xz), direction.y, turn.x * direction.z - turn.y * direction.x);
}
