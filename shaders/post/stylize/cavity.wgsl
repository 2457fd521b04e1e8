// Cavity shading, from the divergence of the normals, or from the Laplacian of lightness if there are no normals.
#import post/stylize/edges

fn cavity(
    source: texture_2d<f32>, pixel: Pixel, params: CavityParams, depth: texture_2d<f32>, normal: texture_2d<f32>, wired: EdgeInputs,
) -> vec4f {
    let color = textureLoad(source, pixel.texel, 0);
    let step = max(scaled(pixel, params.distance), 1.0) / pixel.size;
    let across = vec2f(step.x, 0.0);
    let down = vec2f(0.0, step.y);
    var bulge: f32;
    if wired.normal {
        // Normals diverge over a ridge and converge over a hollow.
        bulge = load_nearest(normal, pixel.uv + across).x - load_nearest(normal, pixel.uv - across).x
            + load_nearest(normal, pixel.uv - down).y - load_nearest(normal, pixel.uv + down).y;
        // Across a silhouette, the normals belong to different objects.
        if wired.depth { bulge *= 1.0 - max(depth_edge(depth, pixel.uv, across), depth_edge(depth, pixel.uv, down)); }
    } else {
        let around = lightness_near(source, pixel, pixel.uv + across) + lightness_near(source, pixel, pixel.uv - across)
            + lightness_near(source, pixel, pixel.uv + down) + lightness_near(source, pixel, pixel.uv - down);
        bulge = 1.5 * (4.0 * lightness_near(source, pixel, pixel.uv) - around);
    }
    bulge *= ramp(0.08, 0.25, abs(bulge));  // so that fine surface texture does not mottle the result
    return vec4f(color.rgb * exp2(params.strength * clamp(1.5 * bulge, -1.5, 0.6 * params.ridges)), color.a);
}
