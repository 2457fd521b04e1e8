// Finds the paths of neon tubes: the ridges of edge strength, as in Canny's detector, of which only long and strong ones stay.
//
// A texture of ridges holds, for each texel, the offset in texels to a point on a ridge, the angle of the ridge there,
// and its strength, which is 0 where there is none.
#import lib/angles
#import lib/color
#import lib/noise
#import post/stylize/flow

const TUBE_STEPS = 14;  // along a ridge to each side, to measure its length
const TUBE_STRIDE = 2.0;  // texels
const TUBE_BEND = 4;  // the texels to each side over which a ridge is smoothed

// Returns the strength of an edge, and the flow's orientation, for `along_flow`. Texture with no direction has none.
fn edge_strength(flow: texture_2d<f32>, pixel: Pixel) -> vec4f {
    let tensor = read_at(flow, pixel.uv).xyz;
    return vec4f(sqrt(length(tensor.xy)) / FLOW_GAIN, 0.0, orientation_of(tensor));
}

// Finds a ridge within a texel and a half, by fitting a Gaussian to three samples across the flow.
fn ridge_near(edges: texture_2d<f32>, pixel: Pixel) -> vec4f {
    let own = read_data(edges, pixel.uv);
    let across = 1.5 * gradient_of(own.zw);
    let logs = log(vec3f(read_data(edges, pixel.uv - across / pixel.size).x, own.x, read_data(edges, pixel.uv + across / pixel.size).x) + 1e-4);
    let bend = 2.0 * logs.y - logs.x - logs.z;
    let peak = 0.5 * (logs.z - logs.x) / max(bend, 1e-4);
    if bend < 0.03 || abs(peak) > 1.0 || own.x < 0.008 { return vec4f(0.0); }
    // A much stronger edge close by takes the tube, as there is no room for two.
    let ridge = pixel.uv + peak * across / pixel.size;
    let rivals = vec2f(read_data(edges, ridge - 2.6 * across / pixel.size).x, read_data(edges, ridge + 2.6 * across / pixel.size).x);
    if any(rivals > vec2f(1.3 * read_data(edges, ridge).x)) { return vec4f(0.0); }
    return vec4f(peak * across, atan2(across.x, -across.y), own.x);
}

fn direction_at(angle: f32) -> vec2f {
    return direction_of_degrees(degrees(angle));
}

// Follows the ridge through a texel both ways, and replaces its strength with the sum along it.
fn traced_ridge(ridges: texture_2d<f32>, flow: texture_2d<f32>, pixel: Pixel) -> vec4f {
    let own = textureLoad(ridges, pixel.texel, 0);
    if own.w == 0.0 || length(own.xy) > 0.75 { return vec4f(0.0); }
    let own_weight = alpha_weight(read_data(flow, pixel.uv).a);
    var salience = 0.0;
    for (var side = -1.0; side < 2.0; side += 2.0) {
        var heading = side * direction_at(own.z);
        var point = vec2f(pixel.texel) + 0.5 + own.xy;
        for (var step = 0; step < TUBE_STEPS; step++) {
            let texel = floor(point + TUBE_STRIDE * heading);
            if any(texel < vec2f(0.0)) || any(texel >= pixel.size) { break; }
            if ALPHA != ALPHA_OPAQUE && alpha_weight(read_data(flow, (texel + 0.5) / pixel.size).a) < 0.05 * own_weight { break; }
            let there = textureLoad(ridges, vec2i(texel), 0);
            let turn = dot(direction_at(there.z), heading);
            if there.w == 0.0 || abs(turn) < 0.8 { break; }
            heading = sign(turn) * direction_at(there.z);
            point = texel + 0.5 + there.xy;
            salience += min(there.w + 0.005, 0.075);
        }
    }
    return vec4f(own.xyz, salience);
}

// Averages a traced ridge with its neighbours along it, so that it bends as glass does and is lit or dark as a whole.
// Its strength becomes the tube's brightness, from 0 to 1.
fn smoothed_ridge(ridges: texture_2d<f32>, pixel: Pixel) -> vec4f {
    let own = textureLoad(ridges, pixel.texel, 0);
    if own.w == 0.0 { return own; }
    let tangent = direction_at(own.z);
    let normal = vec2f(-tangent.y, tangent.x);
    var sum = vec3f(0.0, own.w, 1.0);
    for (var step = -TUBE_BEND; step <= TUBE_BEND; step++) {
        for (var side = -0.5; side < 1.0; side += 1.0) {
            let apart = round(own.xy + f32(step) * tangent + side * normal);
            let there = load_nearest(ridges, pixel.uv + apart / pixel.size);
            let weight = f32(there.w > 0.0) * ramp(0.7, 0.9, abs(dot(direction_at(there.z), tangent)));
            sum += weight * vec3f(dot(apart + there.xy - own.xy, normal), there.w, 1.0);
        }
    }
    return vec4f(own.xy + normal * sum.x / sum.z, own.z, ramp(0.54, 0.56, sum.y / sum.z));
}

// Returns the offset to the nearest point of the short piece of tube that a texel of ridges stands for.
fn to_piece(ridge: vec4f) -> vec2f {
    let tangent = direction_at(ridge.z);
    return ridge.xy - tangent * clamp(dot(ridge.xy, tangent), -1.0, 1.0);
}

// The texels around a tube's path in which its distance is needed.
fn tube_reach(pixel: Pixel, thickness: f32) -> i32 {
    return i32(scaled(pixel, 0.5 * thickness)) + 3;
}

// Returns the nearest ridge along one `axis`. A pass for each axis gives a distance transform.
fn nearest_ridge(ridges: texture_2d<f32>, pixel: Pixel, axis: vec2i, thickness: f32) -> vec4f {
    let reach = tube_reach(pixel, thickness);
    var nearest = vec4f(0.0);
    var least = 1e9;
    for (var step = -reach; step <= reach; step++) {
        let texel = vec2i(pixel.texel) + step * axis;
        if any(texel < vec2i(0)) || any(texel >= vec2i(pixel.size)) { continue; }
        let there = textureLoad(ridges, texel, 0) + vec4f(vec2f(step * axis), 0.0, 0.0);
        if there.w > 0.0 && dot(there.xy, there.xy) < least {
            least = dot(there.xy, there.xy);
            nearest = there;
        }
    }
    return nearest;
}

// Returns the offset to the nearest tube's path and its distance, in pixels at 1080p, and then the tube's brightness.
fn tube_field(rows: texture_2d<f32>, pixel: Pixel, thickness: f32) -> vec4f {
    let ridge = nearest_ridge(rows, pixel, vec2i(0, 1), thickness);
    let offset = select(to_piece(ridge), vec2f(f32(tube_reach(pixel, thickness))), ridge.w == 0.0) / scaled(pixel, 1.0);
    return vec4f(offset, length(offset), ridge.w);
}

// Returns the colour of the gas: the purest of the picture's hue hereabouts, or where it has none, the two tints.
fn tube_color(lab: texture_2d<f32>, pixel: Pixel, tint: vec3f, far_tint: vec3f) -> vec4f {
    var sum = vec3f(0.0);
    var coverage = 0.0;
    var offset = vec2f(1.0, 0.0);
    for (var index = 0.5; index < 48.0; index += 1.0) {
        let there = read_at(lab, pixel.uv + offset * scaled(pixel, 36.0) * index / 48.0 / pixel.size);
        // The most colourful samples count most, so that an object's colour wins over its background's.
        let weight = alpha_weight(there.a) * (dot(there.yz, there.yz) + 1e-4);
        sum += weight * vec3f(there.yz, 1.0);
        coverage += there.a / 48.0;
        offset = GOLDEN_TURN * offset;
    }
    let chroma = sum.xy / sum.z;
    let vivid = linear_from_oklab(vec3f(0.65, 0.2 * chroma / (length(chroma) + 1e-6)));
    let pure = vivid - min(min(vivid.r, vivid.g), vivid.b);
    let own = pure / max(max(pure.r, pure.g), max(pure.b, 1e-6));
    return vec4f(mix(mix(tint, far_tint, ramp(0.4, 0.6, pixel.uv.x)), own, ramp(0.06, 0.085, length(chroma))), coverage);
}

// Returns the light that the tubes give off, to be blurred into their glow.
fn tube_light(field: texture_2d<f32>, colors: texture_2d<f32>, pixel: Pixel, thickness: f32) -> vec4f {
    let tube = read_data(field, pixel.uv);
    let color = read_at(colors, pixel.uv);
    return vec4f(color.rgb * tube.w * saturate(0.5 + scaled(pixel, 0.5 * thickness - tube.z)), color.a);
}
