// Composites glass or blended surfaces over a multisampled picture, with smooth edges. They were shaded at one sample a
// pixel, where `ids` is not 0, and only their outline has four. Each opaque fragment takes their colour by the share of
// its samples that they lie in front of, from a pixel nearby if its own was not shaded.
// Python generates `overlaid(texel, color)`: what `color` looks like behind the surfaces that were shaded at that pixel.
#import raster/fragments/each_pixel
#import raster/fragments/layout
#import raster/read_target
#import scene/view

const DECAL_DEPTH = 1.00002;  // a depth bias, so that a surface that lies on an opaque one is in front of it
const STEEPEST_DECAL = 8.0;  // the most that its depth changes within a pixel, in widths of that pixel

// The samples of a pixel at which the outline is in front of a depth.
fn samples_before(texel: vec2u, metres: f32) -> u32 {
    let z = vec4f(z_at(texel, 0u), z_at(texel, 1u), z_at(texel, 2u), z_at(texel, 3u));
    let depths = vec4f(metres_from_z(u.camera, z.x), metres_from_z(u.camera, z.y), metres_from_z(u.camera, z.z), metres_from_z(u.camera, z.w));
    // The two were not sampled at the same place, so their depths may differ by the slope across the pixel.
    let drawn = select(vec4f(0.0), depths, z > vec4f(0.0));
    let nearest = min(min(depths.x, depths.y), min(depths.z, depths.w));
    let slope = clamp(max(max(drawn.x, drawn.y), max(drawn.z, drawn.w)) - nearest, 0.0, STEEPEST_DECAL * pixel_span(u.camera, nearest, size_of_ids()));
    return mask_from((z > vec4f(0.0)) & (depths < vec4f(DECAL_DEPTH * metres + slope)));
}

// Whether all that a pixel shows is behind the surfaces. If not, what refracts through them includes what is in front.
fn is_wholly_behind(texel: vec2u) -> bool {
    let link = unpacked_link(textureLoad(fragment_links, texel, 0).r);
    var nearest = f32(EMPTY_DEPTH);
    for (var slot = link.first; slot < link.first + link.extras; slot++) { nearest = min(nearest, bitcast<f32>(fragment_list[slot].y)); }
    return samples_before(texel, nearest) == EVERY_SAMPLE;
}

fn changed(fragment: Fragment, color: vec4f) -> vec4f {
    let is_shaded = textureLoad(ids, fragment.texel, 0).r != 0u;
    // For a shaded pixel's primary fragment, the depth test has been passed already.
    let before = samples_before(fragment.texel, select(fragment.metres, EMPTY_DEPTH, is_shaded && fragment.slot == 0u));
    let behind = before & fragment.mask;
    // A pixel that the outline fills, but which was not shaded, has a hole or a back face there.
    if behind == 0u || (!is_shaded && fragment.slot == 0u && before == EVERY_SAMPLE) { return color; }

    var source = vec3u(0u);  // a pixel, and in z whether one has been found
    for (var tap = 0u; tap < 9u; tap++) {
        let other = neighbor_of(fragment.texel, tap, size_of_ids());
        if textureLoad(ids, other, 0).r == 0u { continue; }
        let is_whole = is_wholly_behind(other);
        if is_whole || source.z == 0u { source = vec3u(other, 1u); }
        if is_whole { break; }
    }
    if source.z == 0u { return color; }
    return mix(color, overlaid(source.xy, color), f32(countOneBits(behind)) / f32(countOneBits(fragment.mask)));
}
