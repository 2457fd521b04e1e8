// Detail from its baked page. So that no repetition shows, each hexagon of the plane reads the page at a random place, turned and
// mirrored (Mikkelsen 2022, "Practical Real-Time Hex-Tiling").
// app/passes/scene/detail_textures.py describes the maps.
// Python generates `detail_color_atlas`, `detail_slope_atlas`, `detail_roughness_atlas` and `detail_sampler`.
#import scene/detail/marks

const HEXAGONS = 1.3;  // across a page
const HEXAGON_BLEND = 0.7;  // a hexagon takes part where its share is this much of the largest

struct AtlasPage {
    size: vec2f,  // in metres
    ranges: vec4f,
    layer: u32,
    has_grain: bool,
}

fn signed_texel(texel: vec3f) -> vec3f {
    return (255.0 * texel - 128.0) / 127.0;
}

fn atlas_marks(page: AtlasPage, spot: Spot) -> Marks {
    let uv = spot.point / page.size;
    // The hexagons' centres are the corners of a grid of triangles.
    let skewed = HEXAGONS * vec2f(1.1547005 * uv.x, uv.y - 0.57735027 * uv.x);
    let within = fract(skewed);
    let upper = f32(within.x + within.y > 1.0);
    var weights = blend_weights(abs(vec3f(within.x + within.y - 1.0, mix(within, 1.0 - within.yx, upper))), HEXAGON_BLEND);
    var sum = Marks();
    while any(weights > vec3f(0.0)) {
        let weight = largest_of(weights);
        let corner = take_heaviest(&weights);
        let draws = draws_at(vec2i(floor(skewed) + corner.yz + corner.x * upper), 0u);
        let angle = PI * select(2.0 * draws.z, round(draws.z), page.has_grain);
        let mirror = sign(draws.w - 0.5);
        let turn = mat2x2f(cos(angle), sin(angle), -mirror * sin(angle), mirror * cos(angle));
        let at = turn * uv + draws.xy;
        let ddx = turn * (spot.spans[0] / page.size);
        let ddy = turn * (spot.spans[1] / page.size);
        let color = textureSampleGrad(detail_color_atlas, detail_sampler, at, page.layer, ddx, ddy);
        let slope = textureSampleGrad(detail_slope_atlas, detail_sampler, at, page.layer, ddx, ddy).xy;
        let roughness = textureSampleGrad(detail_roughness_atlas, detail_sampler, at, page.layer, ddx, ddy).x;
        let relief = weight * page.ranges.zzy * signed_texel(vec3f(slope, roughness));
        let deviation = weight * page.ranges.w * (1.0 - color.a);
        let tint = vec4f(weight * page.ranges.x * signed_texel(color.rgb), relief.z);
        sum = added_marks(sum, Marks(tint, relief.xy * turn, deviation * deviation));
    }
    return sum;
}
