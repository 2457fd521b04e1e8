// Implements interfaces/lamp_illuminance for the lights node. It reads what lighting/lamps does.
#import lib/color
#import lighting/froxels
#import lighting/lamp_polygon
#import lighting/lamp_visibility

fn lamp_illuminance(point: vec3f, position: vec3f, n: vec3f) -> vec4f {
    var lux = vec4f(0.0);
    for (var word = 0u; 32u * word < LAMPS; word++) {
        var bits = textureLoad(froxels, mask_texel(froxel_at(point), word / 4u), 0)[word % 4u];
        if -point.z > u.camera.far { bits = 0xffffffffu >> (32u - min(LAMPS - 32u * word, 32u)); }  // beyond the froxels
        for (; bits != 0u; bits &= bits - 1u) {
            let index = 32u * word + firstTrailingBit(bits);
            let lamp = lamp_in_world(index);
            var arrival = arrival_from(lamp, position);
            arrival.illuminance *= max(dot(n, arrival.l), 0.0);
            if HAS_AREA_LAMPS && is_area(lamp) { arrival = arrival_on(rectangle_from(lamp, position), n); }
            let unshadowed = luma_of(arrival.illuminance);
            if unshadowed > 0.0 { lux += vec4f(arrival.illuminance * lamp_visibility(index, point, position, n, arrival.l), unshadowed); }
        }
    }
    return u.lighting.intensity * lux;
}
