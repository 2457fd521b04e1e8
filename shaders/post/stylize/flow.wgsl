// The flow of a picture, which runs along its edges: the minor eigenvector of the smoothed structure tensor
// (Kyprianidis and Döllner 2008, "Image Abstraction by Structure Adaptive Filtering").
//
// A tensor [[E, F], [F, G]] is stored as (E - G, 2 F, E + G), with a filter weight in alpha. The first two components
// point at twice the gradient's angle, so they can be interpolated, which a direction of arbitrary sign cannot.
#import lib/oklab
#import lib/pixel
#import lib/sampling
#import post/reading

const FLOW_GAIN = 32.0;  // scales gradients, so that the squares of faint ones fit in a half float
const GEOMETRY_TRACE = 24.0;  // the trace of the geometry's tensor where the surface breaks in every direction
const FLOW_STEPS = 6;  // the samples on each side of a pixel, along a streamline
// What transparency counts as, in Oklab. It is lighter than white, so that a cut-out has its outline on the inside.
const FLOW_CLEAR = vec3f(1.3, 0.0, 0.0);

// Converts any light to the Oklab of a displayable colour of the same hue.
fn displayable_oklab(color: vec3f) -> vec3f {
    let light = clamp(color, vec3f(0.0), vec3f(65504.0));
    // The flare keeps the cube root from making edges out of the noise in the blacks.
    return oklab_from_linear(light / max(max(light.r, light.g), max(light.b, 1.0)) + 0.001);
}

// Returns the tensor of an image of three channels, from its derivatives in x and y.
fn tensor_of(across: vec3f, down: vec3f) -> vec3f {
    let squares = vec2f(dot(across, across), dot(down, down));
    return FLOW_GAIN * FLOW_GAIN * vec3f(squares.x - squares.y, 2.0 * dot(across, down), squares.x + squares.y);
}

// Returns the structure tensor of an Oklab image. Four bilinear reads make a Sobel filter.
fn color_tensor(lab: texture_2d<f32>, pixel: Pixel) -> vec4f {
    let step = 0.5 / pixel.size;
    var corners = mat4x4f(
        read_at(lab, pixel.uv - step), read_at(lab, pixel.uv + vec2f(step.x, -step.y)),
        read_at(lab, pixel.uv + vec2f(-step.x, step.y)), read_at(lab, pixel.uv + step),
    );
    let weights = vec4f(alpha_weight(corners[0].a), alpha_weight(corners[1].a), alpha_weight(corners[2].a), alpha_weight(corners[3].a));
    let most = max(max(weights.x, weights.y), max(weights.z, weights.w));
    let seen = mat4x3f(corners[0].rgb - FLOW_CLEAR, corners[1].rgb - FLOW_CLEAR, corners[2].rgb - FLOW_CLEAR, corners[3].rgb - FLOW_CLEAR);
    let shares = 0.5 * weights / most;
    return vec4f(tensor_of(seen * (shares * vec4f(-1.0, 1.0, -1.0, 1.0)), seen * (shares * vec4f(-1.0, -1.0, 1.0, 1.0))), most);
}

// Returns how sharply the surface breaks or folds within `step` to either side, from 0 to 1.
fn surface_break(depth: texture_2d<f32>, normal: texture_2d<f32>, uv: vec2f, step: vec2f) -> f32 {
    let depths = vec3f(load_nearest(depth, uv - step).r, load_nearest(depth, uv).r, load_nearest(depth, uv + step).r);
    let nearness = 1.0 / max(depths, vec3f(1e-6));
    let gap = abs(dot(nearness, vec3f(1.0, -2.0, 1.0))) / max(max(nearness.x, nearness.y), nearness.z);
    let fold = distance(load_nearest(normal, uv - step).xyz, load_nearest(normal, uv + step).xyz);
    return f32(all(abs(uv - 0.5) + abs(step) < vec2f(0.5))) * max(ramp(0.004, 0.012, gap), 0.8 * ramp(0.45, 0.9, fold));
}

// Returns a structure tensor of silhouettes and creases, which ignores paint and shadows.
fn geometry_tensor(depth: texture_2d<f32>, normal: texture_2d<f32>, pixel: Pixel) -> vec4f {
    let size = vec2f(textureDimensions(depth));
    let uv = (floor(pixel.uv * size + 0.25) + 0.5) / size;
    let step = round(size / pixel.size) / size;
    let breaks = vec4f(
        surface_break(depth, normal, uv, vec2f(step.x, 0.0)), surface_break(depth, normal, uv, vec2f(0.0, step.y)),
        surface_break(depth, normal, uv, step), surface_break(depth, normal, uv, vec2f(step.x, -step.y)),
    );
    // A diagonal step reaches further across an edge, so it finds one on more texels.
    return vec4f(GEOMETRY_TRACE * vec3f(0.83 * (breaks.x - breaks.y), 0.59 * (breaks.z - breaks.w), dot(breaks, vec4f(0.25))), 1.0);
}

// Returns a tensor's orientation: a vector at twice the gradient's angle, whose length is the anisotropy, from 0 to 1.
fn orientation_of(tensor: vec3f) -> vec2f {
    return tensor.xy / (max(tensor.z, length(tensor.xy)) + 1e-4);
}

// Returns the unit vector across the flow, of either sign. It is horizontal where there is no flow.
fn gradient_of(orientation: vec2f) -> vec2f {
    let doubled = normalize(select(orientation, vec2f(1.0, 0.0), dot(orientation, orientation) < 1e-12));
    return normalize(select(vec2f(doubled.y, 1.0 - doubled.x), vec2f(1.0 + doubled.x, doubled.y), doubled.x >= 0.0));
}

// Returns the unit vector along the flow, of either sign.
fn tangent_of(orientation: vec2f) -> vec2f {
    let gradient = gradient_of(orientation);
    return vec2f(-gradient.y, gradient.x);
}

// Turns a heading toward the flow: fully at an anisotropy of 1, and not at all at 0, so that a line runs straight
// through a junction.
fn steered(heading: vec2f, orientation: vec2f) -> vec2f {
    return normalize(1.05 * heading - vec2f(dot(orientation, heading), orientation.y * heading.x - orientation.x * heading.y));
}

// Blurs two values along the streamline through a pixel: line integral convolution, with a Gaussian. `field` holds them
// and then the orientation. `sigma` is in texels, and `flow` gives only the weights of a picture that has transparency.
fn along_flow(field: texture_2d<f32>, flow: texture_2d<f32>, pixel: Pixel, sigma: f32) -> vec2f {
    let own = read_data(field, pixel.uv);
    let own_weight = alpha_weight(read_data(flow, pixel.uv).a);
    let stride = 2.0 * sigma / f32(FLOW_STEPS) / pixel.size;
    let tangent = tangent_of(own.zw);
    var sum = vec3f(own.xy, 1.0);
    for (var side = -1.0; side < 2.0; side += 2.0) {
        var heading = side * tangent;
        var uv = pixel.uv;
        for (var step = 1; step <= FLOW_STEPS; step++) {
            uv += heading * stride;
            let there = read_data(field, uv);
            var seen = 1.0;
            if ALPHA != ALPHA_OPAQUE { seen = min(alpha_weight(read_data(flow, uv).a) / own_weight, 1.0); }
            sum += seen * exp(-2.0 * f32(step * step) / f32(FLOW_STEPS * FLOW_STEPS)) * vec3f(there.xy, 1.0);
            heading = steered(heading, seen * there.zw);
        }
    }
    return sum.xy / sum.z;
}
