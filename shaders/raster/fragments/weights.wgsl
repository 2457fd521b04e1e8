// MSAA's resolve: the mean of a pixel's fragments, by coverage. A plain mean would leave a highlight's edge jagged, as one
// sample of it outshines the other three. So a fragment counts for less as it gets brighter (Karis 2014, "High Quality
// Temporal Supersampling"), but only above `u.resolve.highlights`, which keeps the coverage of all else exact.
#import lib/vectors

struct ResolveSum {
    color: vec3f,
    weight: f32,
    alpha: f32,
}

fn with_fragment(sum: ResolveSum, mask: u32, color: vec4f) -> ResolveSum {
    let coverage = 0.25 * f32(countOneBits(mask));
    let limit = u.resolve.highlights;
    let brightness = largest_of(color.rgb);
    let weight = coverage * select(1.0, limit / max(brightness, 1e-6), limit > 0.0 && brightness > limit);
    return ResolveSum(sum.color + weight * color.rgb, sum.weight + weight, sum.alpha + coverage * color.a);
}

fn resolved(sum: ResolveSum) -> vec4f {
    return vec4f(sum.color / sum.weight, sum.alpha);
}
