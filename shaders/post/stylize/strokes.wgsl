// Brush strokes along a picture's flow: the anisotropic Kuwahara filter (Kyprianidis, Kang and Döllner 2009), and then
// strokes from a jittered grid, which stop at edges. All colours are in Oklab.
#import lib/noise
#import post/stylize/flow
#import post/stylize/sectors
#import post/stylize/tones

const FAINT_FLOW = 0.05;  // a tensor weaker than this is mostly noise, and yields to the flow of its surroundings
const WASH_LAYERS = 8.0;  // from white to black
const STROKE_CELLS = 2;  // the grid's cells on each side of a pixel whose strokes can reach it

// Returns the orientation of the `fine` tensor, or where that is faint, of the `broad` one. In a blank area it wanders
// about a diagonal, as a hand does.
fn brush_orientation(fine: texture_2d<f32>, broad: texture_2d<f32>, pixel: Pixel) -> vec4f {
    let near = read_at(fine, pixel.uv);
    let wandering = vec2f(-0.7, 0.7) + 0.6 * value_noise(place_of(pixel) / 150.0, 11u).xy;
    let around = read_at(broad, pixel.uv).xy + 0.004 * wandering;
    return vec4f(orientation_of(near.xyz + FAINT_FLOW * vec3f(around / (length(around) + 1e-6), 1.0)), 0.0, near.a);
}

// Filters over an ellipse of the same area as a disc of `radius` pixels at 1080p. It lies along the flow, and at an
// anisotropy of 1 is four times as long as it is wide.
fn anisotropic_filter(lab: texture_2d<f32>, orientation: vec2f, pixel: Pixel, radius: f32, sharpness: f32) -> vec4f {
    let stretch = 1.0 + length(orientation);
    let tangent = tangent_of(orientation);
    let reach = radius / (1080.0 * vec2f(pixel.aspect, 1.0));
    let axes = mat2x2f(reach * tangent * stretch, reach * vec2f(-tangent.y, tangent.x) / stretch);
    return sectors_filter(lab, pixel, axes, 4000.0, sharpness);
}

// Filters, and then puts back any accent that was lost, such as an eye or a red berry. A painter likewise returns with a
// finer brush to where the canvas is furthest from the subject.
fn dabs_at(lab: texture_2d<f32>, orientation: vec2f, pixel: Pixel, radius: f32, sharpness: f32) -> vec4f {
    let broad = anisotropic_filter(lab, orientation, pixel, radius, sharpness);
    let own = read_at(lab, pixel.uv);
    let step = tangent_of(orientation) * scaled(pixel, 0.12 * radius) / pixel.size;
    let fine = (own.rgb + read_beside(lab, pixel.uv + step, own) + read_beside(lab, pixel.uv - step, own)) / 3.0;
    let colorful = ramp(0.03, 0.06, length(fine.yz));
    let lost = length((fine - broad.rgb) * mix(vec3f(0.5, 1.0, 1.0), vec3f(1.3, 5.0, 5.0), colorful));
    return vec4f(mix(broad.rgb, fine, ramp(0.06, 0.13, lost)), own.a);
}

// Returns the square root of the dabs' linear colour, as post/stylize/watercolor takes its washes.
fn wash_filter(lab: texture_2d<f32>, flow: texture_2d<f32>, pixel: Pixel, radius: f32) -> vec4f {
    let dabs = dabs_at(lab, orientation_of(read_at(flow, pixel.uv).xyz), pixel, radius, 2.5);
    // Depth of tone is built up in layers, and each dries with an edge of its own.
    let layered = soft_round(WASH_LAYERS * dabs.x, 0.16) / WASH_LAYERS;
    return vec4f(sqrt(toned(dabs.rgb, mix(dabs.x, layered, 0.55), 1.0)), dabs.a);
}

// Returns noise from -1 to 1 along one axis, with features one unit apart.
fn bristles(position: f32, key: u32) -> f32 {
    let cell = bitcast<u32>(i32(floor(position)));
    let ends = scrambled((vec4u(cell, cell + 1u, 0u, 0u) + key) * 0x8da6b343u).xy;
    return 2.0 * mix(ends.x, ends.y, smoothstep(0.0, 1.0, fract(position))) - 1.0;
}

// Paints strokes over the filtered picture. Each has the colour under its middle, and bends with the flow.
fn brushed(lab: texture_2d<f32>, flow: texture_2d<f32>, pixel: Pixel, radius: f32, amount: f32) -> vec4f {
    // The filter leaves edges aliased, which a short blur along them mends.
    let own_flow = read_at(flow, pixel.uv).xy;
    let step = 0.9 * tangent_of(own_flow) / pixel.size;
    let centre = read_at(lab, pixel.uv);
    let beside = read_beside(lab, pixel.uv + step, centre) + read_beside(lab, pixel.uv - step, centre);
    let own = vec4f(0.2 * centre.rgb + 0.4 * beside, centre.a);
    if amount == 0.0 { return own; }
    let pitch = max(1.7 * radius, 1.0);
    let cell_size = scaled(pixel, pitch);
    let place = place_of(pixel) / pitch;
    var change = vec3f(0.0);
    var covered = 0.0;
    var top = 0.0;
    for (var row = -STROKE_CELLS; row <= STROKE_CELLS; row++) {
        for (var column = -STROKE_CELLS; column <= STROKE_CELLS; column++) {
            let cell = vec2i(floor(place)) + vec2i(column, row);
            let key = hash(bitcast<u32>(cell.x) + 0x9e3779b1u * bitcast<u32>(cell.y));
            let draws = unpack4x8unorm(key);
            let offset = place - vec2f(cell) - 0.15 - 0.7 * draws.xy;
            if dot(offset, offset) > 4.6 { continue; }
            let middle = pixel.uv - offset * cell_size / pixel.size;
            // The chord of an arc has the mean direction of its two ends.
            let tangent = tangent_of(read_at(flow, middle).xy + 0.6 * own_flow + 0.5 * (draws.yw - 0.5));
            let along = dot(offset, tangent) / 2.1;
            let across = dot(offset, vec2f(-tangent.y, tangent.x)) / mix(0.4, 0.62, draws.x);
            if abs(across) > 1.0 { continue; }

            let streak = bristles(3.5 * across, key);
            let inside = 1.0 - across * across - pow(abs(along) * (1.15 + 0.15 * streak) + 1e-6, 4.0);
            let difference = read_beside(lab, middle, own) - own.rgb;
            let cover = saturate(0.2 * inside * cell_size) * (1.0 - ramp(0.05, 0.11, length(difference * vec3f(1.0, 3.0, 3.0))));
            // No two loads of the brush are quite alike, and the ridge of paint is lit from the upper left.
            let relief = across * across * across * dot(vec2f(-tangent.y, tangent.x), vec2f(-0.5, -0.85));
            let shade = 0.05 * (draws.w - 0.5) + 0.02 * streak * saturate(0.12 * cell_size - 0.3) + 0.04 * relief;
            let paint = difference + (0.3 + own.x) * vec3f(shade, 0.01 * (draws.zx - 0.5));
            let is_on_top = draws.z >= top;
            change = mix(change, paint, cover * select(1.0 - covered, 1.0, is_on_top));
            covered += cover * (1.0 - covered);
            if is_on_top && cover > 0.5 { top = draws.z; }
        }
    }
    return vec4f(own.rgb + amount * change, own.a);
}
