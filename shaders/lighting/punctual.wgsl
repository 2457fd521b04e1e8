// The falloff of point, spot and directional lights, as glTF's KHR_lights_punctual defines it. Python declares the
// struct `Lamp`, in app/scene/lights.py.

const LEAST_SQUARED_DISTANCE = 1e-4;  // a light with no radius counts as 1 cm, so a surface that touches it is finite

// The light that arrives at a point from one punctual light, ignoring shadows.
struct Arrival {
    l: vec3f,  // the direction toward the light
    illuminance: vec3f,  // in lux, on a surface that faces the light
}

fn is_area(lamp: Lamp) -> bool {
    return lamp.half_size.x > 0.0;
}

// The tangent of the angle that a round source's radius spans, as seen from `position`. It is at most 1.
fn angular_radius(lamp: Lamp, position: vec3f) -> f32 {
    return select(lamp.radius / max(distance(lamp.position, position), lamp.radius + 1e-30), lamp.radius, lamp.directional != 0u);
}

// The factor that fades a light out toward the end of its range.
fn range_window(squared_distance: f32, range: f32) -> f32 {
    let share = squared_distance / (range * range);
    return saturate(1.0 - share * share);
}

fn arrival_from(lamp: Lamp, position: vec3f) -> Arrival {
    if lamp.directional != 0u { return Arrival(-lamp.direction, lamp.intensity); }
    let offset = lamp.position - position;
    let squared = dot(offset, offset);
    let l = offset * inverseSqrt(max(squared, 1e-30));
    let cone = saturate(dot(-l, lamp.direction) * lamp.cone.x + lamp.cone.y);
    let least = select(LEAST_SQUARED_DISTANCE, lamp.radius * lamp.radius, lamp.radius > 0.0);
    return Arrival(l, lamp.intensity * (cone * cone * (range_window(squared, lamp.range) / max(squared, least))));
}
