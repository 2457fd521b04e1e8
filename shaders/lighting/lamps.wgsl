// Implements interfaces/lights for the lights node: clustered shading, which sums the lights that a point's froxel
// lists. Python provides `froxels`, `u.lighting` (the node's parameters) and the names in lighting/froxels. It
// defines HAS_AREA_LAMPS and HAS_ROUND_LAMPS: whether any light is a rectangle, and whether any has a radius.
#import lighting/material
#import scene/view
#import lighting/froxels
#import lighting/lamp_sizes
#import lighting/lamp_visibility

// The luminance that the light `index` gives a surface. The other arguments are as for `lamp_light`.
fn light_of_lamp(index: u32, at: Viewed, point: vec3f, position: vec3f, face: vec3f) -> vec3f {
    let lamp = lamp_in_world(index);
    var arrival = arrival_from(lamp, position);
    if largest_of(arrival.illuminance) <= 0.0 { return vec3f(0.0); }
    var luminance: vec3f;
    if HAS_AREA_LAMPS && is_area(lamp) {
        let rectangle = rectangle_from(lamp, position);
        arrival = arrival_on(rectangle, at.surface.n);
        luminance = reflected_rectangle(at, rectangle, arrival);
        if is_translucent(at.surface) {
            let behind = arrival_on(rectangle, -at.surface.n);
            luminance += behind.illuminance * transmitted_diffusely(at, behind.l) / max(-dot(at.surface.n, behind.l), 1e-6);
            if largest_of(behind.illuminance) > largest_of(arrival.illuminance) { arrival = behind; }  // its shadow serves for both
        }
    } else if HAS_ROUND_LAMPS {
        luminance = reflected(widened(at, angular_radius(lamp, position)), arrival.l) * arrival.illuminance;
    } else {
        luminance = reflected(at, arrival.l) * arrival.illuminance;
    }
    if largest_of(luminance) <= 0.0 { return vec3f(0.0); }
    let receiver = shadow_receiver(at.surface.thickness, position, face, arrival.l);
    return luminance * lamp_visibility(index, point, receiver.position, receiver.face, arrival.l);
}

// The luminance that the lights give a surface. `point` is in view space. `position` is the same point in world space,
// where `face`, the triangle's normal, is too.
fn lamp_light(at: Viewed, point: vec3f, position: vec3f, face: vec3f) -> vec3f {
    let froxel = froxel_at(point);
    var luminance = vec3f(0.0);
    for (var part = 0u; part < MASK_TEXELS; part++) {
        var mask = textureLoad(froxels, mask_texel(froxel, part), 0);
        var first = 128u * part;
        while any(mask != vec4u(0u)) {
            if mask.x == 0u {
                mask = vec4u(mask.yzw, 0u);
                first += 32u;
                continue;
            }
            let index = first + firstTrailingBit(mask.x);
            mask.x &= mask.x - 1u;
            luminance += light_of_lamp(index, at, point, position, face);
        }
    }
    return u.lighting.intensity * luminance;
}
