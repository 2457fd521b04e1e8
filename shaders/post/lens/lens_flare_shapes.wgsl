// Draws a lens flare's shapes, each by convolving the sources with it. All of this is linear, so the flare moves as
// smoothly as they do. Lengths and places are in pixels at 1080p, from the picture's centre.
#import lib/color
#import lib/pixel
#import post/reading

const LENS_FLARE_TURN = 6.2831853;

// An image of the aperture, from which ghosts are scaled.
struct LensFlareAperture {
    radius: f32,
    spacing: f32,  // between samples; the sources must be no sharper than this
}

const LENS_FLARE_SMALL = LensFlareAperture(44.0, 5.9);
const LENS_FLARE_LARGE = LensFlareAperture(96.0, 12.0);
const LENS_FLARE_SMEAR = 32.0;  // the stride of the streak's samples

fn lens_flare_extent(pixel: Pixel) -> vec2f {
    return 1080.0 * vec2f(pixel.aspect, 1.0);
}

// Samples an image that covers `extent`, and is black outside it.
fn lens_flare_read(image: texture_2d<f32>, place: vec2f, extent: vec2f) -> vec3f {
    let uv = place / extent;
    return read_data(image, uv + 0.5).rgb * f32(max(abs(uv.x), abs(uv.y)) < 0.5);
}

fn lens_flare_direction(angle: f32) -> vec2f {
    return vec2f(cos(angle), sin(angle));
}

// An aperture's image covers more than the picture, so that the ghost of a light near the edge is whole.
fn lens_flare_padded(pixel: Pixel, params: LensFlareParams, aperture: LensFlareAperture) -> vec2f {
    return lens_flare_extent(pixel) + 2.0 * (aperture.radius * params.ghost_size + aperture.spacing);
}

// The mean of the sources over a polygon, sampled in nested outlines. It is brighter toward its rim, as a ghost is.
fn lens_flare_aperture(sources: texture_2d<f32>, pixel: Pixel, params: LensFlareParams, aperture: LensFlareAperture) -> vec4f {
    if params.ghosts == 0.0 { return vec4f(0.0); }
    let extent = lens_flare_extent(pixel);
    let place = (pixel.uv - 0.5) * lens_flare_padded(pixel, params, aperture);
    let radius = aperture.radius * params.ghost_size;
    let blades = f32(params.blades);
    let outlines = ceil(radius / aperture.spacing);
    var sum = vec4f(0.0);
    for (var blade = 0.0; blade < blades; blade += 1.0) {
        let first = lens_flare_direction(radians(params.rotation) + LENS_FLARE_TURN * blade / blades);
        let side = lens_flare_direction(radians(params.rotation) + LENS_FLARE_TURN * (blade + 1.0) / blades) - first;
        for (var outline = 0.5; outline < outlines; outline += 1.0) {
            let along = outline / outlines;
            let count = ceil(along * radius * length(side) / aperture.spacing);
            let weight = along / count * (1.0 + 1.5 * pow(along, 8.0));
            let stride = along * radius * side / count;
            var at = place - along * radius * first - 0.5 * stride;
            for (var tap = 0.0; tap < count; tap += 1.0) {
                sum += weight * vec4f(lens_flare_read(sources, at, extent), 1.0);
                at -= stride;
            }
        }
    }
    return sum / sum.a;
}

fn lens_flare_small_aperture(sources: texture_2d<f32>, pixel: Pixel, params: LensFlareParams) -> vec4f {
    return lens_flare_aperture(sources, pixel, params, LENS_FLARE_SMALL);
}

fn lens_flare_large_aperture(soft: texture_2d<f32>, pixel: Pixel, params: LensFlareParams) -> vec4f {
    return lens_flare_aperture(soft, pixel, params, LENS_FLARE_LARGE);
}

// A ring around each source. As it comes from diffraction, red is outermost.
fn lens_flare_halo(soft: texture_2d<f32>, pixel: Pixel, params: LensFlareParams) -> vec3f {
    let extent = lens_flare_extent(pixel);
    let place = place_of(pixel);
    let radii = params.halo_radius * (1.0 + 0.04 * params.dispersion * vec3f(1.0, 0.0, -1.0));
    let count = ceil(LENS_FLARE_TURN * radii.r / 13.0);
    let step = lens_flare_direction(LENS_FLARE_TURN / count);
    var direction = vec2f(1.0, 0.0);
    var sum = vec3f(0.0);
    for (var tap = 0.0; tap < count; tap += 1.0) {
        sum.r += lens_flare_read(soft, place + radii.r * direction, extent).r;
        sum.g += lens_flare_read(soft, place + radii.g * direction, extent).g;
        sum.b += lens_flare_read(soft, place + radii.b * direction, extent).b;
        direction = mat2x2f(step.x, step.y, -step.y, step.x) * direction;
    }
    return sum / count;
}

// Blurs sideways with a tent filter, which fills the gaps between the streak's samples.
fn lens_flare_smeared(sources: texture_2d<f32>, pixel: Pixel, params: LensFlareParams) -> vec4f {
    var sum = vec4f(0.0);
    for (var offset = 2.0 - LENS_FLARE_SMEAR; offset < LENS_FLARE_SMEAR; offset += 4.0) {
        let light = lens_flare_read(sources, place_of(pixel) + vec2f(offset, 0.0), lens_flare_extent(pixel));
        sum += (LENS_FLARE_SMEAR - abs(offset)) * vec4f(light, 1.0);
    }
    return sum / sum.a;
}

// The brightness of a spike or a streak, `along` the way from its light to its end.
fn lens_flare_taper(along: vec3f) -> vec3f {
    let left = saturate(1.0 - along);
    return left * left / (1.0 + 6.0 * along);
}

// The sum of an image both ways along a line, each sample standing for `spacing` of it. Each colour has its own reach.
fn lens_flare_line(image: texture_2d<f32>, pixel: Pixel, direction: vec2f, reach: vec3f, spacing: f32) -> vec3f {
    let extent = lens_flare_extent(pixel);
    let place = place_of(pixel);
    var sum = vec3f(0.0);
    for (var offset = 0.5 * spacing; offset < reach.r; offset += spacing) {
        let both = lens_flare_read(image, place + offset * direction, extent) + lens_flare_read(image, place - offset * direction, extent);
        sum += both * lens_flare_taper(offset / reach);
    }
    return sum * spacing;
}

// The soft rays between the spikes, which come from dust and scratches, and merge into a glow near their light.
fn lens_flare_corona(soft: texture_2d<f32>, pixel: Pixel, params: LensFlareParams) -> vec3f {
    const LINES = 17.0;
    var sum = vec3f(0.0);
    for (var line = 0.0; line < LINES; line += 1.0) {
        let uneven = fract(line * vec3f(0.618034, 0.754878, 0.569840));
        let direction = lens_flare_direction(radians(params.rotation) + 0.5 * LENS_FLARE_TURN * (line + 0.6 * uneven.z) / LINES);
        let reach = params.starburst_length * (0.55 + 0.6 * uneven.x) / (1.0 + 0.2 * uneven.y * params.dispersion * vec3f(0.0, 1.0, 2.0));
        sum += lens_flare_line(soft, pixel, direction, reach, 15.0) * (1.4 - 0.8 * uneven.y);
    }
    return sum / LINES;
}

// The parts of the flare that have no sharp edge.
fn lens_flare_glare(soft: texture_2d<f32>, pixel: Pixel, params: LensFlareParams) -> vec4f {
    var sum = vec3f(0.0);
    if params.halo > 0.0 { sum += 0.13 * params.halo * lens_flare_halo(soft, pixel, params); }
    if params.starburst > 0.0 { sum += 0.016 * params.starburst * lens_flare_corona(soft, pixel, params); }
    return vec4f(sum, 1.0);
}

// Adds to the `glare` the starburst's spikes, which are at right angles to the aperture's blades, and the streak.
fn lens_flare_rays(
    sources: texture_2d<f32>, smeared: texture_2d<f32>, glare: texture_2d<f32>, pixel: Pixel, params: LensFlareParams,
) -> vec4f {
    var sum = read_smooth(glare, pixel.uv).rgb;
    if params.starburst > 0.0 {
        let blades = f32(params.blades);
        let lines = select(blades, 0.5 * blades, params.blades % 2 == 0);
        let reach = params.starburst_length / (1.0 + 0.1 * params.dispersion * vec3f(0.0, 1.0, 2.0));
        for (var blade = 0.5; blade < lines; blade += 1.0) {
            let direction = lens_flare_direction(radians(params.rotation) + LENS_FLARE_TURN * blade / blades);
            sum += lens_flare_line(sources, pixel, direction, reach, 6.5) * (0.007 * params.starburst / lines);
        }
    }
    if params.streak > 0.0 {
        let line = lens_flare_line(smeared, pixel, vec2f(1.0, 0.0), vec3f(params.streak_length), LENS_FLARE_SMEAR);
        sum += 0.002 * params.streak * params.streak_tint * mix(line, vec3f(luma_of(line)), 0.8);
    }
    return vec4f(sum, 1.0);
}

// One ghost: the aperture's image, magnified about the centre. A negative magnification puts it across the centre from
// its light. The magnification varies with the wavelength, by `fringe` from the middle of the spectrum to its ends.
fn lens_flare_ghost(image: texture_2d<f32>, place: vec2f, extent: vec2f, magnification: f32, fringe: f32) -> vec3f {
    let at = place / magnification;
    if any(abs(at) * (1.0 - abs(fringe)) > 0.5 * extent) { return vec3f(0.0); }
    return lens_flare_read(image, at * (1.0 - fringe), extent) * vec3f(0.55, 0.0, 0.0)
        + lens_flare_read(image, at * (1.0 - 0.5 * fringe), extent) * vec3f(0.4, 0.25, 0.0)
        + lens_flare_read(image, at, extent) * vec3f(0.05, 0.5, 0.05)
        + lens_flare_read(image, at * (1.0 + 0.5 * fringe), extent) * vec3f(0.0, 0.25, 0.4)
        + lens_flare_read(image, at * (1.0 + fringe), extent) * vec3f(0.0, 0.0, 0.55);
}

// The row of ghosts, each tinted as by a lens coating.
fn lens_flare_ghosts(small: texture_2d<f32>, large: texture_2d<f32>, pixel: Pixel, params: LensFlareParams) -> vec3f {
    let place = place_of(pixel);
    let of_small = lens_flare_padded(pixel, params, LENS_FLARE_SMALL);
    let of_large = lens_flare_padded(pixel, params, LENS_FLARE_LARGE);
    let fringe = 0.012 * params.dispersion;
    let smaller = lens_flare_ghost(small, place, of_small, 0.62, fringe) * vec3f(0.5, 0.34, 0.17)
        + lens_flare_ghost(small, place, of_small, 0.3, -fringe) * vec3f(0.45, 0.8, 0.65)
        + lens_flare_ghost(small, place, of_small, -0.26, fringe) * vec3f(1.0, 0.68, 0.36)
        + lens_flare_ghost(small, place, of_small, -0.52, -fringe) * vec3f(0.25, 0.48, 0.8)
        + lens_flare_ghost(small, place, of_small, -0.9, 1.5 * fringe) * vec3f(0.2, 0.34, 0.2);
    let larger = lens_flare_ghost(large, place, of_large, 0.47, fringe) * vec3f(0.3, 0.38, 0.6)
        + lens_flare_ghost(large, place, of_large, -0.62, fringe) * vec3f(0.5, 0.3, 0.52)
        + lens_flare_ghost(large, place, of_large, -1.3, 2.0 * fringe) * vec3f(0.2, 0.35, 0.5)
        + lens_flare_ghost(large, place, of_large, -1.75, -2.0 * fringe) * vec3f(0.24, 0.17, 0.1);
    return 0.18 * smaller + 0.42 * larger;
}

// The whole flare. It enlarges the `rays` smoothly, so that the last step needs only one bilinear sample.
fn lens_flare_sum(small: texture_2d<f32>, large: texture_2d<f32>, rays: texture_2d<f32>, pixel: Pixel, params: LensFlareParams) -> vec4f {
    var sum = read_smooth(rays, pixel.uv).rgb;
    if params.ghosts > 0.0 { sum += params.ghosts * lens_flare_ghosts(small, large, pixel, params); }
    return vec4f(sum, 1.0);
}
