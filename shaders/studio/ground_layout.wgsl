// Lays the ground out in the texture of the sky's shadow. Its texels are finest under the scene, where the shadow is
// sharpest.
#import studio/ground

const STRETCH = 2.6;

fn ground_position_of(uv: vec2f) -> vec3f {
    let away = sinh(STRETCH * (2.0 * uv - 1.0)) * (SKY_SHADOW_REACH / sinh(STRETCH)) * u.ground.radius;
    return u.ground.center + vec3f(away.x, 0.0, away.y);
}

fn ground_uv_of(position: vec3f) -> vec2f {
    let away = clamp((position.xz - u.ground.center.xz) / (SKY_SHADOW_REACH * u.ground.radius), vec2f(-1.0), vec2f(1.0));
    return 0.5 + (0.5 / STRETCH) * asinh(away * sinh(STRETCH));
}
