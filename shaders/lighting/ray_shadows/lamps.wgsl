// Casts a pixel's rays to lights: the LAMP_SLOTS brightest there, of those that its froxel lists.
#import lighting/froxels
#import lighting/ray_shadows/casting

// The chosen lights, in falling order. Each is its illuminance as a float, whose low bits give way to its index.
var<private> chosen: array<u32, LAMP_SLOTS>;
const INDEX_BITS = 0x3fffu;
const LARGE_FROM = 0.2;  // in radians of radius; under TAA, a smaller light gets fewer rays in proportion

fn source_of(lamp: Lamp, position: vec3f) -> Source {
    if lamp.directional != 0u { return round_source(-lamp.direction, lamp.radius, true); }
    let offset = lamp.position - position;
    if !is_area(lamp) { return round_source(offset, min(lamp.radius, length(offset)), false); }
    return Source(offset, mat2x3f(lamp.half_size.x * lamp.right, lamp.half_size.y * cross(lamp.right, lamp.direction)), false, false);
}

// Returns how many lights were chosen. `point` is in view space, and `position` and `face` are in world space.
fn choose_lamps(point: vec3f, position: vec3f, face: vec3f, is_two_sided: bool) -> u32 {
    let froxel = froxel_at(point);
    var count = 0u;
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
            let lamp = lamp_in_world(index);
            let lux = largest_of(arrival_from(lamp, position).illuminance);
            if lux <= 0.0 || lamp.shadowless != 0u || !(is_two_sided || is_above(source_of(lamp, position), face)) { continue; }
            var entry = (bitcast<u32>(lux) & ~INDEX_BITS) | index;
            for (var slot = 0u; slot < LAMP_SLOTS; slot++) {
                let other = chosen[slot];
                chosen[slot] = max(other, entry);
                entry = min(other, entry);
            }
            count++;
        }
    }
    return min(count, LAMP_SLOTS);
}

// The words of the shadow mask at a pixel, but for the first.
fn lamp_words(texel: vec2u, size: vec2u) -> array<u32, 4u * MASK_LAYERS> {
    var words: array<u32, 4u * MASK_LAYERS>;
    let metres = textureLoad(depth, texel, 0).r;
    if metres >= EMPTY_DEPTH { return words; }
    let caster = caster_at(texel, size, metres);
    let count = choose_lamps(caster.point, caster.start.position, caster.face, caster.thickness > 0.0);
    for (var slot = 0u; slot < count; slot++) {
        let index = chosen[slot] & INDEX_BITS;
        let source = source_of(lamp_in_world(index), caster.start.position);
        let width = u.params.softness * max(length(source.axes[0]), length(source.axes[1])) / (LARGE_FROM * length(source.offset) + 1e-20);
        let rays = select(u.params.lamp_rays, max(i32(saturate(width) * f32(u.params.lamp_rays)), 1), u.jitter.jittered != 0u);
        let share = share_seen(source, caster, rays, texel).x;
        words[slot / 2u + 1u] |= (((index + 1u) << SHARE_BITS) | u32(share * f32(SHARE_STEPS) + 0.5)) << (16u * (slot & 1u));
    }
    return words;
}
