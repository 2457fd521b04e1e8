// Alpha testing of cut-out and blended materials, for both rasterisers.
//
// Near the camera, a cut-out's alpha is compared with its cutoff. Its coarser mip levels hold coverage instead (see
// app/scene/cutout_mips.py), so there the threshold becomes a dither, which TAA and shadow filters average (after Wyman
// and McGuire 2017, "Hashed Alpha Testing").
// Python generates `cutout_texel(material, at, has_coverage)`: the alpha of the base colour's texture at its
// `cutout_level`, and that level. It reads level 0 unless `has_coverage` is set.
#import scene/tables
#import lib/noise

const CASTING_ALPHA = 0.5;  // the alpha from which a blended surface casts a shadow
const FAINTEST_ALPHA = 0.002;  // the alpha up to which a blended surface is not drawn
const CUTOFF_SLACK = 4.0;  // how far, in 255ths, a cutoff may be from the one that its coverage was worked out for
const MOST_ANISOTROPY = 4.0;  // a longer footprint is read at a coarser level, so that it does not shimmer

fn alpha_at(material: u32, at: Coordinates, vertex_alpha: f32) -> f32 {
    return materials[material].base_color.a * vertex_alpha * base_color_texel(material, at).a;
}

// Whether a blended surface needs blending at a point: it is neither invisible nor drawn as opaque.
fn is_see_through(material: u32, at: Coordinates, vertex_alpha: f32) -> bool {
    let alpha = alpha_at(material, at, vertex_alpha);
    return alpha > FAINTEST_ALPHA && alpha < materials[material].alpha_cutoff;
}

// The mip level at which to test a texture of this size. It is half a level sharp, which keeps outlines crisp.
fn cutout_level(at: MapPosition, size: vec2u) -> f32 {
    let sides = vec2f(length(at.ddx * vec2f(size)), length(at.ddy * vec2f(size)));
    let footprint = max(min(sides.x, sides.y), max(sides.x, sides.y) / MOST_ANISOTROPY);
    return clamp(log2(max(footprint, 1.0)) - 0.5, 0.0, f32(firstLeadingBit(max(size.x, size.y))));
}

// A threshold from 0 to 1 that is evenly spread over nearby pixels and over TAA's samples. Each triangle has its own, or
// leaves behind one another would have their gaps in the same pixels.
fn dither_at(pixel: vec2u, triangle_id: u32) -> f32 {
    let offset = fine_draws(triangle_id + hash((pixel.x >> 2u) + ((pixel.y >> 2u) << 16u))).x;
    return clamp(fract(gradient_noise(pixel, u.jitter.phase) + offset), 0.002, 0.998);
}

// The alpha test: whether a triangle has a hole at a pixel. `casts` is set for a shadow map.
fn has_hole(material: u32, at: Coordinates, vertex_alpha: f32, pixel: vec2u, triangle_id: u32, casts: bool) -> bool {
    return fails_alpha_test(material, at, vertex_alpha, dither_at(pixel, triangle_id), casts);
}

// The same at any point, with the `dither` that a distant cut-out's coverage is compared with.
fn fails_alpha_test(material: u32, at: Coordinates, vertex_alpha: f32, dither: f32, casts: bool) -> bool {
    let cutoff = materials[material].alpha_cutoff;
    if (materials[material].flags & BLENDED) != 0u {
        return alpha_at(material, at, vertex_alpha) < select(cutoff, CASTING_ALPHA, casts);
    }
    let needed = cutoff / max(materials[material].base_color.a * vertex_alpha, 1e-20);
    let has_coverage = abs(255.0 * needed - f32(map_cutoff(base_color_map(material)))) < CUTOFF_SLACK;
    let found = cutout_texel(material, at, has_coverage && needed > 0.0 && needed <= 1.0);
    return found.x < mix(needed, dither, saturate(found.y));
}
