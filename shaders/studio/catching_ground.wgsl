// Draws a ground on a backdrop, in place of studio/catching. It darkens the backdrop by the share of its light that the
// scene blocks, and adds the lamps' (Debevec 1998, differential rendering).
//
// Python generates `lamps_on_ground(texel)`, which reads what studio/ground_lamps wrote, or gives 0 without lamps.
#import lib/color
#import studio/ground_pixels
#import interfaces/ground
#import interfaces/ground_sky
#import interfaces/light
#import interfaces/shadow
#import interfaces/sun_caustics
#import interfaces/sun_transmittance

// The depth of the ground at a pixel, or EMPTY_DEPTH if it is not seen there.
fn caught_depth(texel: vec2u, size: vec2u, metres: f32) -> f32 {
    return ground_depth_at(texel, size, metres);
}

// The backdrop `behind` with the ground on it. `point` is on the ground, in view space.
fn with_ground(behind: vec4f, texel: vec2u, point: vec3f, direction: vec3f, uv: vec2f) -> vec4f {
    let position = u.camera.position + world_direction(u.camera, point);
    var light = PI * luma_of(sky_diffuse(UP)) * vec2f(1.0, sky_reaching_ground(position));
    let sun = luma_of(u.sun.illuminance) * u.sun.direction.y;
    var brightened = behind;
    if sun > 0.0 {
        let sunlit = sun_visibility(texel, point, position, view_direction(u.camera, UP));
        light += sun * vec2f(1.0, sunlit * luma_of(sun_tint(position)));
        // A caustic first fills the shadow in. Its colour, and any light beyond that, scale the backdrop.
        let refracted = sun * sun_refracted(position);
        let filling = min(luma_of(refracted), max(light.x - light.y, 0.0));
        light.y += filling;
        brightened *= vec4f(1.0 + u.ground.shadow * (refracted - filling) / max(light.y, 1e-20), 1.0);
    }
    return on_backdrop(brightened, u.exposure.scale * light, lamps_on_ground(texel), ground_mirror(uv), direction, uv);
}
