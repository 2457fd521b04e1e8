// The terms that detail is made of, on a plane: noise, bands and strands. Each has a mean of 0, fades as a pixel's
// footprint grows, and gives the variance of the slopes that it has lost. app/scene/detail_recipes.py describes their
// parameters, and app/scene/detail_pages.py bakes the same terms.
// Python generates `SPLINE_GAIN`, `SPLINE_PERIOD` and `STRAND_LENGTHS`.
#import lib/noise
#import lib/vectors

const SPLINE_CURVATURE = 2.4;  // the standard deviation of the noise's second derivative, in cells
const STRAND_FILTER = 1.3;  // the least half-width of a strand, in pixels

// A point of a pattern's plane, in metres at life size.
struct Spot {
    point: vec2f,
    spans: mat2x2f,  // its change from one pixel to the next, across and down
}

struct Marks {
    tint: vec4f,  // the changes of colour and roughness
    slope: vec2f,
    variance: f32,
}

struct NoiseOctave {
    to_cells: mat2x2f,
    tint: vec4f,
    height: f32,
    variance: f32,
}

struct Bands {
    coarsest: NoiseOctave,  // of the warps
    tint: vec4f,
    streaks: vec3f,
    beat_rates: vec2f,
    ramp: f32,  // bands in a metre
    sharpness: f32,
    peak: f32,
    height: f32,
    crowding: f32,
}

struct Strands {
    tint: vec4f,
    rates: vec2f,  // cells in a metre
    width: f32,
    share: f32,
    scatter: f32,
    bend: f32,
    bump: f32,
    coverage: f32,
    variance: f32,
}

fn added_marks(marks: Marks, other: Marks) -> Marks {
    return Marks(marks.tint + other.tint, marks.slope + other.slope, marks.variance + other.variance);
}

// Weights for up to three unrelated patterns, of which those below `least` of the largest share are left out. Their
// squares sum to 1, so a blend keeps its contrast (Heitz and Neyret 2018, "High-Performance By-Example Noise").
fn blend_weights(shares: vec3f, least: f32) -> vec3f {
    return unit_or(max(shares - least * largest_of(shares), vec3f(0.0)), vec3f(0.0));
}

// Sets the largest of three weights to 0, and returns the axis that had it.
fn take_heaviest(weights: ptr<function, vec3f>) -> vec3f {
    let w = *weights;
    let is_x = w.x >= max(w.y, w.z);
    let is_y = !is_x && w.y >= w.z;
    let taken = vec3(is_x, is_y, !is_x && !is_y);
    *weights = select(w, vec3f(0.0), taken);
    return vec3f(taken);
}

fn longer_span(spans: mat2x2f) -> f32 {
    return sqrt(max(dot(spans[0], spans[0]), dot(spans[1], spans[1])));
}

// How much of an octave a pixel shows. Most of the noise's wavelengths are over three cells.
fn octave_fade(octave: NoiseOctave, spot: Spot) -> f32 {
    return 1.0 - smoothstep(0.5, 2.2, longer_span(octave.to_cells * spot.spans));
}

// Where a spot lies in an octave's lattice. Each octave has an origin of its own.
fn octave_cells(octave: NoiseOctave, spot: Spot) -> vec2f {
    return octave.to_cells * spot.point + 0.37 * octave.to_cells[1].yx;
}

// A cubic B-spline over a lattice of hashes: its value, whose variance is 1, and its gradient.
fn spline_noise(position: vec2f) -> vec3f {
    let cell = bitcast<vec2u>(vec2i(floor(position)) - 1);
    let columns = ((cell.x + vec4u(0u, 1u, 2u, 3u)) % SPLINE_PERIOD) * 0x8da6b343u;
    let rows = ((cell.y + vec4u(0u, 1u, 2u, 3u)) % SPLINE_PERIOD) * 0xd8163841u;
    let lattice = mat4x4f(scrambled(columns + rows.x), scrambled(columns + rows.y), scrambled(columns + rows.z), scrambled(columns + rows.w));
    let across = spline_weights(fract(position.x));
    let down = spline_weights(fract(position.y));
    let row = lattice * down[0];
    return 2.0 * SPLINE_GAIN * vec3f(dot(row, across[0]) - 0.5, dot(row, across[1]), dot(lattice * down[1], across[0]));
}

// The weights of a cubic B-spline's four knots, and their derivatives.
fn spline_weights(t: f32) -> mat2x4f {
    let ends = vec2f(1.0 - t, t);
    let outer = ends * ends * ends / 6.0;
    let inner = 2.0 / 3.0 - ends * ends + 3.0 * outer;
    let inner_slopes = ends * (1.5 * ends - 2.0);
    return mat2x4f(vec4f(outer.x, inner.yx, outer.y), vec4f(-0.5 * ends.x * ends.x, inner_slopes.y, -inner_slopes.x, 0.5 * t * t));
}

// An octave's value and gradient in cells, as far as the pixel shows them, and in w how far that is.
fn noise_from_hashes(octave: NoiseOctave, spot: Spot) -> vec4f {
    let fade = octave_fade(octave, spot);
    if fade <= 0.0 { return vec4f(0.0); }
    return fade * vec4f(spline_noise(octave_cells(octave, spot)), 1.0);
}

fn octave_marks(octave: NoiseOctave, noise: vec4f) -> Marks {
    return Marks(octave.tint * noise.x, octave.height * (noise.yz * octave.to_cells), octave.variance * (1.0 - noise.w * noise.w));
}

// Adds a recipe's broad octave, which also makes the other `marks` stronger in some places than in others.
fn with_broad(marks: Marks, noise: vec4f, octave: NoiseOctave, patchiness: f32, bias: vec4f) -> Marks {
    let gain = max(1.0 + patchiness * noise.x, 0.0);
    let squared = gain * gain + patchiness * patchiness * (1.0 - noise.w * noise.w);
    let varied = Marks(gain * (marks.tint + bias) - bias, gain * marks.slope, squared * marks.variance);
    return added_marks(varied, octave_marks(octave, noise));
}

// The profile is the Fourier series Σ rᵏ e^(ikθ) / k = -log(1 - r e^(iθ)), whose imaginary part is a sawtooth and whose
// real part is a row of peaks. So lowering r filters it.
fn band_marks(bands: Bands, spot: Spot, warp: Marks, patches: f32) -> Marks {
    let phase = bands.ramp * spot.point.y + warp.tint.x;
    let even_rate = vec2f(0.0, bands.ramp) + warp.slope;
    let beats = bands.beat_rates * phase;
    let crowded = 1.0 + bands.crowding * dot(bands.beat_rates, cos(beats));

    // The bands in a pixel. Where the contours turn, the gradient is 0 but the curvature is not.
    let along = abs(even_rate * spot.spans);
    let cells = longer_span(bands.coarsest.to_cells * spot.spans);
    let even_span = max(along.x, along.y) + SPLINE_CURVATURE * bands.coarsest.height * cells * cells;
    let span = even_span * max(crowded, 0.8);
    let r = min(bands.sharpness, exp(-1.8 * span)) * (1.0 - smoothstep(0.3, 0.6, span));
    let beat_fades = 1.0 - smoothstep(vec2f(0.15), vec2f(0.55), even_span * bands.beat_rates / (2.0 * PI));

    let angle = 2.0 * PI * fract(phase + bands.crowding * dot(sin(beats), vec2f(1.0)));
    let z = vec2f(1.0 - r * cos(angle), r * sin(angle));
    let strength = saturate(0.5 + patches);
    let profile = -atan2(z.y, z.x) - 0.5 * bands.peak * log(dot(z, z));
    let tint = strength * profile * bands.tint + vec4f(bands.streaks * dot(sin(beats), beat_fades), 0.0);

    let height = 2.0 * PI * bands.height * strength;
    let whole = bands.sharpness * bands.sharpness / (2.0 - 2.0 * bands.sharpness * bands.sharpness);
    let lost = (whole - r * r / (2.0 - 2.0 * r * r)) * dot(even_rate, even_rate) + whole * warp.variance;
    return Marks(tint, height * (1.0 - z.x / dot(z, z)) * crowded * even_rate, height * height * max(lost, 0.0));
}

// A strand that is narrower than a pixel is drawn as wide as one, and fainter. It fades before it outgrows its cell.
fn strand_marks(strands: Strands, spot: Spot) -> Marks {
    let spans = mat2x2f(strands.rates * spot.spans[0], strands.rates * spot.spans[1]);
    let span = longer_span(spans);
    let fade = 1.0 - smoothstep(0.3, 1.0, span / (0.3 + 1.6 * strands.width));
    if fade <= 0.0 { return Marks(vec4f(0.0), vec2f(0.0), strands.variance); }

    var position = strands.rates * spot.point + 0.37 * strands.rates.yx;
    position.x += fine_draws(bitcast<u32>(i32(floor(position.y)))).x;  // staggered rows hide the grid
    let cell = bitcast<vec2u>(vec2i(floor(position)));
    let key = hash(cell.x + hash(cell.y + u32(strands.rates.x)));
    let shape = unpack4x8unorm(key);
    let strength = max(1.0 - (shape.w * 255.0 + 0.5) / (256.0 * strands.share), 0.0);
    let angle = PI * strands.scatter * shape.x;
    let along = vec2f(cos(angle), sin(angle));
    let across = vec2f(-along.y, along.x);
    let half_length = mix(STRAND_LENGTHS.x, STRAND_LENGTHS.y, shape.z);
    let bow = strands.bend * (2.0 * shape.y - 1.0) * half_length;
    let reach = half_length * abs(along) + (strands.width + 0.5 * abs(bow)) * abs(across);
    let offset = fract(position) - 0.5 - (2.0 * fine_draws(key) - 1.0) * max(0.46 - reach, vec2f(0.0));

    let t = dot(offset, along) / half_length;
    let pixel = abs(across * spans);
    let narrowing = strands.width / length(vec2f(strands.width, STRAND_FILTER * max(pixel.x, pixel.y)));
    let x = (dot(offset, across) - bow * (t * t - 0.5)) * narrowing / strands.width;
    let inside = max(1.0 - x * x, 0.0);
    let depth = strength * max(1.0 - t * t, 0.0) * inside * narrowing;
    let slope = -4.0 * strands.bump * depth * narrowing * x * normalize(across * strands.rates);
    let cover = depth * inside;
    // The lost slopes stay within a strand until it fades, so that a mirror is clear between its scratches.
    let lost = mix(1.0, cover / strands.coverage * (1.0 - narrowing * narrowing * narrowing), fade * fade);
    return Marks(fade * (cover - strands.coverage) * strands.tint, fade * slope, lost * strands.variance);
}
