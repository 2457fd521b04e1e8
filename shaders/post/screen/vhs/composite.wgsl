// Encodes the picture as a composite signal, Y + U sin(ωt) ± V cos(ωt), and decodes that again. Chroma that the decoder
// leaves in luma is dot crawl, and luma that it takes for chroma makes rainbows.
#import post/screen/vhs/raster

// The subcarrier's cycles in one line, beyond the whole ones: NTSC has 227.5 and PAL 283.7516. They are counted in
// 2,500ths, which keeps the phase exact at any time.
const PHASE_STEPS = 2500u;
const STEPS_PER_LINE = select(1250u, 1879u, IS_PAL);
// The rows to the nearest line of the same field whose subcarrier is inverted.
const COMB_ROWS = select(2, 4, IS_PAL);

// Returns how many lines were scanned before a row, modulo PHASE_STEPS.
fn lines_before(row: u32) -> u32 {
    return ((field_of(row) % (2u * PHASE_STEPS) * TOTAL_LINES + 1u) / 2u + row / 2u) % PHASE_STEPS;
}

// Returns one sample of the composite signal. `carrier` is what U and V are multiplied by.
fn encoded(yuv: vec3f, carrier: vec2f) -> f32 {
    return yuv.x + dot(yuv.yz, carrier);
}

fn value_at(pixel: Pixel) -> vec4f {
    // The subcarrier cannot shrink with a small picture. It fades out instead, as it would if the result were reduced.
    let share = saturate(2.0 * rows_per_line(pixel) - 1.0);
    let count = select(0, u.taps.count, share > 0.0);

    let line = lines_before(pixel.texel.y);
    let start = f32(line * STEPS_PER_LINE % PHASE_STEPS) / f32(PHASE_STEPS);
    let angle = TAU * fract(start + f32(pixel.texel.x) * (SUBCARRIER / SAMPLE_RATE));
    let phase = vec2f(cos(angle), sin(angle));
    let v_switch = vec2f(1.0, select(1.0, -1.0, IS_PAL && line % 2u == 1u));

    var chroma = vec2f(0.0);
    var trapped = vec2f(0.0);  // the chroma that is taken out of luma
    for (var index = 0; index < count; index++) {
        let weights = u.taps.weights[index];
        let across = -u.taps.first - index;
        let carrier = turned(phase, weights.zw).yx * v_switch;
        var signal = encoded(sample_beside(source, pixel, across, 0), carrier);
        if IS_COMB {
            let above = encoded(sample_beside(source, pixel, across, -COMB_ROWS), -carrier);
            let below = encoded(sample_beside(source, pixel, across, COMB_ROWS), -carrier);
            signal = 0.5 * signal - 0.25 * (above + below);
        }
        let demodulated = 2.0 * signal * carrier;
        chroma += weights.x * demodulated;
        trapped += weights.y * demodulated;
    }
    let sent = sample_beside(source, pixel, 0, 0);
    let carrier = phase.yx * v_switch;
    let decoded = vec3f(encoded(sent, carrier) - dot(trapped, carrier), chroma);
    return vec4f(mix(sent, decoded, share), 1.0);
}
