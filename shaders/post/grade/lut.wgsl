// Applies a .cube LUT: an optional 1D shaper, and then an optional 3D lattice. The LUT_SPACE_ constants are generated
// from the node's `space` choices.
#import lib/acescct
#import lib/color

const LUT_ROW = 2048u;  // entries in each row of a table's texture; must equal _ROW in lut.py

// A table's size along one axis, and its input range.
struct LutRange {
    size: u32,  // 0 if the file has no such table
    low: vec3f,
    high: vec3f,
}

fn lut_entry(table: texture_2d<f32>, index: u32) -> vec3f {
    return textureLoad(table, vec2u(index % LUT_ROW, index / LUT_ROW), 0).rgb;
}

// Returns a value's fractional index along each axis of a table.
fn lut_position(value: vec3f, range: LutRange) -> vec3f {
    return saturate((value - range.low) / (range.high - range.low)) * f32(range.size - 1u);
}

fn lut_1d(table: texture_2d<f32>, range: LutRange, value: vec3f) -> vec3f {
    let position = lut_position(value, range);
    let below = min(vec3u(position), vec3u(range.size - 2u));
    let low = vec3f(lut_entry(table, below.r).r, lut_entry(table, below.g).g, lut_entry(table, below.b).b);
    let high = vec3f(lut_entry(table, below.r + 1u).r, lut_entry(table, below.g + 1u).g, lut_entry(table, below.b + 1u).b);
    return mix(low, high, position - vec3f(below));
}

// Looks a colour up by tetrahedral interpolation. It walks from the cell's lowest corner to its highest, taking the
// axes in order of decreasing fraction.
fn lut_3d(table: texture_2d<f32>, range: LutRange, value: vec3f) -> vec3f {
    let position = lut_position(value, range);
    let below = min(vec3u(position), vec3u(range.size - 2u));
    let within = position - vec3f(below);
    let strides = vec3u(1u, range.size, range.size * range.size);
    let most = max(max(within.r, within.g), within.b);
    let least = min(min(within.r, within.g), within.b);
    let middle = within.r + within.g + within.b - most - least;
    let first_step = select(select(strides.b, strides.g, within.g == most), strides.r, within.r == most);
    let last_step = select(select(strides.r, strides.g, within.g == least), strides.b, within.b == least);
    let start = dot(below, strides);
    let end = start + dot(strides, vec3u(1u));
    return (1.0 - most) * lut_entry(table, start) + (most - middle) * lut_entry(table, start + first_step)
        + (middle - least) * lut_entry(table, end - last_step) + least * lut_entry(table, end);
}

// Encodes linear light as the node's `space` says.
fn lut_encoded(color: vec3f, params: LutParams) -> vec3f {
    var value = color;
    if params.space == LUT_SPACE_SRGB { value = srgb_from_linear(color); }
    if params.space == LUT_SPACE_LOG { value = acescct_from_linear(color); }
    return value;
}

fn lut_decoded(encoded: vec3f, params: LutParams) -> vec3f {
    var value = encoded;
    if params.space == LUT_SPACE_SRGB { value = linear_from_srgb(min(encoded, vec3f(100.0))); }
    if params.space == LUT_SPACE_LOG { value = linear_from_acescct(encoded); }
    return value;
}

// Looks an encoded colour up in the file's tables.
fn lut_applied(
    encoded: vec3f, params: LutParams,
    shaper: texture_2d<f32>, shaper_range: LutRange, lattice: texture_2d<f32>, lattice_range: LutRange,
) -> vec3f {
    var value = encoded;
    let shaped = shaper_range.size != 0u;
    let beyond = value - clamp(value, select(lattice_range.low, shaper_range.low, shaped), select(lattice_range.high, shaper_range.high, shaped));
    if shaped { value = lut_1d(shaper, shaper_range, value); }
    if lattice_range.size != 0u { value = lut_3d(lattice, lattice_range, value); }
    if params.extend != 0u { value += beyond; }
    return value;
}

// With an OpenColorIO space at either end, lut.py generates a function like this one in its place.
fn lut(
    color: vec3f, pixel: Pixel, params: LutParams,
    shaper: texture_2d<f32>, shaper_range: LutRange, lattice: texture_2d<f32>, lattice_range: LutRange,
) -> vec3f {
    let value = lut_applied(lut_encoded(color, params), params, shaper, shaper_range, lattice, lattice_range);
    return mix(color, lut_decoded(value, params), params.amount);
}
