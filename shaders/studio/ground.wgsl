// The geometry and the shading of a ground, `u.ground`, as the live frame and the path tracer share them. Positions and
// directions are in world space.
#import lib/brdf
#import lib/color
#import scene/view

const UP = vec3f(0.0, 1.0, 0.0);
const SKY_SHADOW_REACH = 6.0;  // how far the sky's shadow spreads over the ground, in radii of the scene

// How many steps a ray takes to reach the ground from above, or EMPTY_DEPTH if it does not.
fn steps_to_ground(origin: vec3f, step: vec3f) -> f32 {
    let height = origin.y - u.ground.center.y;
    return select(EMPTY_DEPTH, min(height / max(-step.y, 1e-20), EMPTY_DEPTH), height > 0.0 && step.y < 0.0);
}

// The ray through a position in pixels, in world space.
fn world_ray(view: View, position: vec2f, size: vec2u) -> Ray {
    let ray = ray_through(view, position, size);
    return Ray(view.position + world_direction(view, ray.origin), world_direction(view, ray.step));
}

// Whether the ground, at a depth of `ground`, is seen rather than a surface at `metres`. A surface that lies on the
// ground wins, whatever the rounding.
fn is_ground_seen(ground: f32, metres: f32) -> bool {
    return ground < 0.999 * metres;
}

// Fades the sky's shadow out toward its reach. `share` is how much of the sky a position on the ground sees.
fn faded_sky_shadow(share: f32, position: vec3f) -> f32 {
    let away = distance(position.xz, u.ground.center.xz) / (SKY_SHADOW_REACH * u.ground.radius);
    return mix(share, 1.0, smoothstep(0.5, 1.0, away));
}

// Puts the ground over the backdrop `behind`. `light` is its illuminance from the sky and the sun, in x without shadows
// and in y with them, and `lamp_lux` is as `lamp_illuminance` gives it. `mirrored` is what it reflects of a ray in the
// direction `direction`. All are times the camera's exposure, and colours are premultiplied.
fn on_backdrop(behind: vec4f, light: vec2f, lamp_lux: vec4f, mirrored: vec4f, direction: vec3f, uv: vec2f) -> vec4f {
    // Where nothing is behind it, the ground fades toward the picture's edges, so that the picture leaves no outline.
    let edges = smoothstep(vec2f(0.0), vec2f(0.08), 0.5 - abs(uv - 0.5));
    let presence = mix(edges.x * edges.y, 1.0, behind.a);
    // Lamps light a floor of the backdrop's colour. Without one, all that can be kept of them is their shadows.
    let pool = u.ground.lamplight * saturate(behind.rgb) * lamp_lux.rgb / PI;
    let blocked = saturate((lamp_lux.w - luma_of(lamp_lux.rgb)) / max(light.x + lamp_lux.w, 1e-20));
    let of_lamps = (1.0 - behind.a) * saturate(u.ground.lamplight) * blocked;
    let of_daylight = saturate((light.x - light.y) / max(light.x, 1e-20));
    let shade = presence * u.ground.shadow * mix(of_daylight, 1.0, of_lamps);
    let shadowed = vec4f(pool, shade) + (1.0 - shade) * behind;
    let reflected = presence * saturate(u.ground.reflection * schlick(vec3f(DIELECTRIC_F0), -direction.y).x) * mirrored;
    return reflected + (1.0 - reflected.a) * shadowed;
}
