// Alpha to coverage and clipping planes under MSAA, for both rasterisers. Each sample has an alpha test of its own, so a
// near cut-out's outline is as smooth as a triangle's edge. In the distance, where alpha holds coverage, the four
// thresholds are evenly spaced. Python defines HAS_IDS, which is false for an outline; that has no alpha test.
#import interfaces/clipping
#import raster/alpha
#import raster/samples

// Those of the samples in `covered` at which a triangle is neither cut away nor has a hole. The vertex's `alpha` and the
// `position` in world space are each given at the pixel's centre, and then by their change to the right and down.
fn surviving_samples(covered: u32, material: u32, at: Coordinates, alpha: vec3f, position: mat3x3f, pixel: vec2u, triangle_id: u32) -> u32 {
    let dither = dither_at(pixel, triangle_id);
    var kept = 0u;
    for (var left = covered; left != 0u; left &= left - 1u) {
        let index = firstTrailingBit(left);
        let reach = vec3f(1.0, centroid_of(1u << index));
        if CLIPS && is_clipped(position * reach, material) { continue; }
        let here = Coordinates(at.uvs + reach.y * at.ddx + reach.z * at.ddy, at.ddx, at.ddy);
        let threshold = clamp(fract(dither + 0.25 * f32(index)), 0.002, 0.998);
        if HAS_IDS && fails_alpha_test(material, here, dot(alpha, reach), threshold, false) { continue; }
        kept |= 1u << index;
    }
    return kept;
}
