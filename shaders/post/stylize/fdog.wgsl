// Lines by the flow-based difference of Gaussians (Kang et al. 2007), separated as in
// Kyprianidis and Döllner 2008: `fdog_across` filters across the flow, and `fdog_along` smooths that along it. A
// line is where the result is over 1.
#import post/stylize/edges
#import post/stylize/flow

const DOG_REACH = 4.4;  // in standard deviations of the narrower Gaussian
const DOG_RATIO = 1.6;  // of the two Gaussians' widths, at which their difference is nearest to a Laplacian
const DOG_PEAK = 0.111;  // the greatest response to a step of 1

// Returns the difference of Gaussians across the flow, for lines of `width` pixels at 1080p. It is positive on the dark
// side of an edge, where its peak is the edge's contrast in Oklab, at a lightness of about 0.7.
fn dog_at(lab: texture_2d<f32>, pixel: Pixel, gradient: vec2f, coverage: f32, width: f32) -> f32 {
    let sigma = max(scaled(pixel, 0.45 * width), 0.75);
    // Samples more than two texels apart would turn a sharp edge's response into a staircase.
    let steps = clamp(ceil(0.5 * DOG_REACH * sigma), 5.0, 20.0);
    let stride = gradient * sigma / pixel.size;
    var narrow = vec4f(0.0);
    var wide = vec4f(0.0);
    var slope = vec3f(0.0);
    var most = coverage;
    for (var step = -steps; step <= steps; step += 1.0) {
        let offset = DOG_REACH * step / steps;
        let there = read_at(lab, pixel.uv + offset * stride);
        let seen = vec4f(alpha_weight(there.a) * (there.rgb - FLOW_CLEAR), 1.0);
        let weights = exp(-0.5 * offset * offset / vec2f(1.0, DOG_RATIO * DOG_RATIO));
        narrow += weights.x * seen;
        wide += weights.y * seen;
        slope += weights.y * offset * seen.rgb;
        most = max(most, alpha_weight(there.a));
    }
    // The response is taken along the colour axis on which the two sides differ, so that an edge of hue alone gets a
    // line too. On such an edge the redder or bluer side counts as the darker.
    let change = slope / (wide.a * most);
    let axis = normalize(change * sign(dot(change, vec3f(1.0, -0.3, 0.2))) + vec3f(0.025, 0.0, 0.0));
    // An edge in shadow has less contrast than the same edge in the light, and needs less.
    let lightness = saturate(wide.x / (wide.a * most) + FLOW_CLEAR.x);
    return dot(wide.rgb / wide.a - narrow.rgb / narrow.a, axis) / (most * DOG_PEAK * (0.25 + 1.1 * lightness));
}

// Returns the responses for silhouettes and creases, and then the flow's orientation. If either depth or normals are
// wired, that kind of line comes from them.
fn fdog_across(
    lab: texture_2d<f32>, flow: texture_2d<f32>, depth: texture_2d<f32>, normal: texture_2d<f32>, wired: EdgeInputs, pixel: Pixel,
    pen: Pen,
) -> vec4f {
    let tensor = read_at(flow, pixel.uv);
    let orientation = orientation_of(tensor.xyz);
    let gradient = gradient_of(orientation);
    var contrast = vec2f(dog_at(lab, pixel, gradient, alpha_weight(tensor.a), pen.widths.x));
    if pen.widths.y != pen.widths.x { contrast.y = dog_at(lab, pixel, gradient, alpha_weight(tensor.a), pen.widths.y); }
    // Limited, so that a strong edge is not drawn out past its end.
    var response = clamp(contrast / pen.contrasts, vec2f(-2.0), vec2f(4.0));
    if wired.depth || wired.normal {
        let size = vec2f(textureDimensions(depth));
        let centred = Pixel(pixel.texel, (floor(pixel.uv * size + 0.25) + 0.5) / size, pixel.size, pixel.aspect);
        let lines = lines_at(lab, depth, normal, wired, centred, max(pen.widths, vec2f(2160.0 / pixel.size.y)), pen.crease_angle);
        response = select(response, 2.0 * vec2f(lines.outer, lines.inner), vec2<bool>(wired.depth, wired.normal));
    }
    return vec4f(response, orientation);
}

// Returns the two responses, smoothed along the flow, and then the opacity of the lines.
fn fdog_along(field: texture_2d<f32>, flow: texture_2d<f32>, pixel: Pixel, pen: Pen) -> vec4f {
    let sigma = max(scaled(pixel, 3.0 + 1.2 * pen.widths.x), 2.5);
    return vec4f(along_flow(field, flow, pixel, sigma), 1.0, alpha_weight(read_data(flow, pixel.uv).a));
}
