// Draws one texel of a glyph at any size. app/passes/post/glyphs.py describes `shapes` and the atlas, and gives the
// constants. An outline's coverage is the exact area of the texel that it fills.

const GLYPH_NOISE = 1.0 / 2048.0;  // coverage this near to 0 or 1 is only the rounding of large coordinates
const GLYPH_TAPS = 16.0;  // the most texels of a bitmap that are read along each axis

fn shape_at(index: u32) -> vec4f {
    return textureLoad(shapes, vec2u(index % SHAPES_WIDTH, index / SHAPES_WIDTH), 0);
}

// Returns a glyph's left, top, right and bottom, in ems from the pen.
fn glyph_box(glyph: u32) -> vec4f {
    return shape_at(2u * glyph);
}

// For x and for y, returns the t at which a monotonic curve, t (2 slope + t bend), has changed by `change`.
fn edge_times(slope: vec2f, bend: vec2f, change: vec2f) -> vec2f {
    let root = sqrt(max(slope * slope + bend * change, vec2f(0.0)));
    return saturate(abs(change) / max(abs(slope) + root, vec2f(1e-20)));
}

// Returns the area of the unit square that lies left of a monotonic quadratic Bézier curve, negated if the curve runs up.
fn area_left_of(start: vec2f, control: vec2f, end: vec2f) -> f32 {
    let slope = control - start;
    let bend = end - control - slope;
    let first = saturate(start);
    let last = saturate(end);
    let enters = select(edge_times(slope, bend, first - start), vec2f(0.0), first == start);
    let leaves = select(edge_times(slope, bend, last - start), vec2f(1.0), last == end);
    // The part of the curve inside the square. Before and after it, the curve is beside the square or beyond its height.
    let times = min(max(vec2f(enters.x, leaves.x), vec2f(enters.y)), vec2f(leaves.y));
    let entry = saturate(start + times.x * (2.0 * slope + times.x * bend));
    let exit = saturate(start + times.y * (2.0 * slope + times.y * bend));
    let span = times.y - times.x;
    let bulge = (slope.x * bend.y - bend.x * slope.y) * span * span * span / 3.0;  // between that part and its chord
    let inside = 0.5 * (entry.x + exit.x) * (exit.y - entry.y) + bulge;
    return first.x * (entry.y - first.y) + inside + last.x * (last.y - exit.y);
}

// Adds up the areas left of the edges in the bands that a texel touches. `bands` is the index of the first band.
fn outline_coverage(box: vec4f, bands: u32, em: f32, corner: vec2f) -> f32 {
    let heights = (vec2f(corner.y, corner.y + 1.0) / em - box.y) * f32(BANDS) / (box.w - box.y);
    let touched = vec2u(clamp(heights, vec2f(0.0), vec2f(f32(BANDS - 1u))));
    let end = u32(shape_at(bands + touched.y).y);
    var area = 0.0;
    for (var index = u32(shape_at(bands + touched.x).x); index < end; index += 2u) {
        let ends = em * shape_at(index) - corner.xyxy;
        let height = saturate(ends.w) - saturate(ends.y);
        if min(ends.x, ends.z) >= 1.0 {
            area += height;
        } else if height != 0.0 && max(ends.x, ends.z) > 0.0 {
            area += area_left_of(ends.xy, em * shape_at(index + 1u).xy - corner, ends.zw);
        }
    }
    return select(select(area, 1.0, area > 1.0 - GLYPH_NOISE), 0.0, area < GLYPH_NOISE);
}

// Averages a cell of the atlas over a square of `footprint` texels, or of one, which makes the filter bilinear.
fn bitmap_mean(cell: vec4f, center: vec2f, footprint: f32) -> vec4f {
    let side = max(footprint, 1.0);
    let stride = ceil(side / GLYPH_TAPS);
    let low = max(center - 0.5 * side, vec2f(0.0));
    let high = min(center + 0.5 * side, cell.zw);
    let first = vec2f(vec2u(low) / u32(stride)) * stride;
    var sum = vec4f(0.0);
    for (var y = first.y; y < high.y; y += stride) {
        for (var x = first.x; x < high.x; x += stride) {
            let at = vec2f(x, y);
            let overlap = max(min(at + stride, high) - max(at, low), vec2f(0.0));
            let texel = atlas_at(vec2i(cell.xy + min(at + 0.5 * stride, cell.zw - 1.0)));
            sum += overlap.x * overlap.y * texel.r * vec4f(1.0, texel.gba);
        }
    }
    return vec4f(sum.r / (side * side), sum.gba / max(sum.r, 1e-20));
}

// Returns a texel of a glyph that is drawn at `em` texels: coverage or distance in r, and a colour glyph's sRGB in gba.
// `corner` is the texel's top left, from the pen, and `footprint` is the number of the atlas's texels that it is wide.
fn glyph_texel(glyph: u32, box: vec4f, corner: vec2f, em: f32, footprint: f32) -> vec4f {
    let rest = shape_at(2u * glyph + 1u);
    if HAS_BITMAPS && (!HAS_OUTLINES || rest.z > 0.0) {
        return bitmap_mean(rest, (corner + 0.5 - em * box.xy) * footprint, footprint);
    }
    return vec4f(outline_coverage(box, u32(rest.x), em, corner), 0.0, 0.0, 0.0);
}
