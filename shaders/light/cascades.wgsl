// How much of the sun a point sees, from the cascades' maps. The lit pass imports this through its shadow port.

const CASCADES = 3;
const STEEPEST_SLOPE = 6.0;  // beyond it the sun only grazes, and more bias would detach shadows

// `face` is the triangle's normal. Both arguments are in world space.
fn sun_visibility(position: vec3f, face: vec3f) -> f32 {
    let sun_view = mat3x3f(u.shadow.right, u.shadow.up, u.shadow.back);
    let point = position * sun_view;
    let facing = face * sun_view;
    let resolution = f32(textureDimensions(shadow_maps).x);

    // The finest square that holds the point with room for the filter.
    var layer = -1;
    var square: vec3f;
    for (var candidate = CASCADES - 1; candidate >= 0; candidate--) {
        let bounds = u.shadow.squares[candidate].xyz;
        if all(abs(point.xy - bounds.xy) < vec2f(0.985 * bounds.z)) {
            layer = candidate;
            square = bounds;
        }
    }
    if layer < 0 { return 1.0; }

    // Each tap is compared at the height that the surface's own plane has there (Isidoro 2006, receiver-plane bias).
    let texel = 2.0 * square.z / resolution;
    let slope = clamp(-facing.xy / max(facing.z, 1e-3), vec2f(-STEEPEST_SLOPE), vec2f(STEEPEST_SLOPE));
    let lifted = point + facing * texel * u.shadow.bias;
    let height = lifted.z + 0.5 * texel * u.shadow.bias * (abs(slope.x) + abs(slope.y)) - u.shadow.lowest;
    var lit = 0.0;
    for (var row = -1; row <= 1; row++) {
        for (var column = -1; column <= 1; column++) {
            let offset = vec2f(f32(column), f32(row)) * texel * u.shadow.softness;
            let uv = (lifted.xy + offset - square.xy) / square.z * vec2f(0.5, -0.5) + 0.5;
            let reference = (height + dot(offset, slope)) / u.shadow.depth_range;
            lit += textureSampleCompareLevel(shadow_maps, shadow_sampler, uv, layer, reference);
        }
    }
    return lit / 9.0;
}
