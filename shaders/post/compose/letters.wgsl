// Draws glyphs onto a canvas. Each workgroup first culls the glyphs to those that touch its tile.
// app/passes/post/lettering.py generates the uniforms. A row of `u.glyphs` has a glyph's position in ems, its number and
// its run. A row of `u.text.runs` has a run's shift in ems, and what it adds to the numbers of its glyphs, which is how a
// figure changes. A negative number hides the glyph.
#import post/compose/glyph

const WORDS = 64u;

// A bit for each glyph that touches the workgroup, and then a bit for each of those words that is not 0.
var<workgroup> nearby: array<atomic<u32>, WORDS + WORDS / 32u>;

struct PlacedGlyph {
    number: u32,
    pen: vec2f,  // in texels
    box: vec4f,  // in ems from the pen; empty if the glyph is hidden
}

// Places a glyph at a whole texel down the canvas, and at a whole one or a quarter of one across it.
fn placed_glyph(index: u32) -> PlacedGlyph {
    let row = u.glyphs.rows[index];
    let run = u.text.runs[u32(row.w)];
    // Rounding the product keeps it from fusing with the sum, so that every GPU rounds the pen the same way.
    let exact = u.text.corner + round(4096.0 * (u.text.em * (row.xy + run.xy))) / 4096.0;
    let pen = select(round(exact), vec2f(0.25 * round(4.0 * exact.x), round(exact.y)), u.text.subpixel != 0u);
    let number = u32(max(row.z + run.z, 0.0));
    return PlacedGlyph(number, pen, select(glyph_box(number), vec4f(0.0), run.z < 0.0));
}

fn touches(glyph: PlacedGlyph, low: vec2f, side: f32) -> bool {
    let box = u.text.em * glyph.box;
    return box.x < box.z && all(box.xy < low - glyph.pen + side) && all(box.zw > low - glyph.pen);
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(
    @builtin(local_invocation_id) local: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let corner = redrawn_texel(group.xy * WORKGROUP);
    let id = corner + local.xy;
    let low = vec2f(corner);
    if any(low + f32(WORKGROUP) <= u.text.low) || any(low >= u.text.high) { return; }
    if thread < WORDS + WORDS / 32u { atomicStore(&nearby[thread], 0u); }
    workgroupBarrier();
    for (var index = thread; index < u.glyphs.count; index += WORKGROUP * WORKGROUP) {
        // Threads that read different uniforms take turns, so lines are first culled 32 glyphs at a time.
        let heights = u.text.corner.y + u.text.em * u.glyphs.heights[index / 32u].xy - low.y;
        if heights.x > f32(WORKGROUP) + 1.0 || heights.y < -1.0 { continue; }
        if touches(placed_glyph(index), low, f32(WORKGROUP)) {
            atomicOr(&nearby[index / 32u], 1u << (index % 32u));
            atomicOr(&nearby[WORDS + index / 1024u], 1u << (index / 32u % 32u));
        }
    }
    workgroupBarrier();
    var most = vec4f(0.0);  // the texel with the most coverage
    for (var part = 0u; 1024u * part < u.glyphs.count; part++) {
        for (var words = atomicLoad(&nearby[WORDS + part]); words != 0u; words &= words - 1u) {
            let word = 32u * part + firstTrailingBit(words);
            for (var bits = atomicLoad(&nearby[word]); bits != 0u; bits &= bits - 1u) {
                let glyph = placed_glyph(32u * word + firstTrailingBit(bits));
                if !touches(glyph, vec2f(id), 1.0) { continue; }
                let texel = glyph_texel(glyph.number, glyph.box, vec2f(id) - glyph.pen, u.text.em, u.text.footprint);
                most = select(most, texel, texel.r > most.r);
            }
        }
    }
    if all(id < textureDimensions(result)) { textureStore(result, id, most); }
}
