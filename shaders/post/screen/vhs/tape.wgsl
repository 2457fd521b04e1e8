// One generation of VHS: moves each line by its timing errors, and adds noise, snow and dropouts. The tape's filters
// come next, so they shape all of that as they do the picture.
#import post/reading
#import post/screen/vhs/transport

// Reads luma at a fraction of the line's width, with a Catmull-Rom filter, so that moved lines stay equally sharp.
fn luma_at(pixel: Pixel, across: f32) -> f32 {
    let position = across * pixel.size.x - 0.5;
    let t = fract(position);
    let first = i32(floor(position)) - 1 - i32(pixel.texel.x);
    let samples = vec4f(
        sample_beside(source, pixel, first, 0).x,
        sample_beside(source, pixel, first + 1, 0).x,
        sample_beside(source, pixel, first + 2, 0).x,
        sample_beside(source, pixel, first + 3, 0).x,
    );
    let s = 1.0 - t;
    let bend = vec4f(-0.5 * s, 1.0 - 1.5 * t, 1.0 - 1.5 * s, -0.5 * t);
    return dot(samples, vec4f(0.0, s, t, 0.0) + t * s * bend);
}

// Reads chroma as the mean of a line and the field's line before. A deck does that to cancel the neighbouring tracks'
// crosstalk, and so colour sinks with each generation.
fn chroma_at(pixel: Pixel, across: f32) -> vec2f {
    let above = pixel.uv.y - 2.0 / f32(LINES);
    return 0.5 * (read_data(source, vec2f(across, pixel.uv.y)).yz + read_data(source, vec2f(across, above)).yz);
}

// Returns chroma after an error of phase, in radians. PAL turns alternate lines opposite ways, which only fades them.
fn with_phase_error(chroma: vec2f, error: f32) -> vec2f {
    return turned(chroma, vec2f(cos(error), select(sin(error), 0.0, IS_PAL)));
}

// Returns the brightness of the sparks that a weak FM signal gives, at a time along the line. Each trails off to the
// right. `density` is the chance of one in every `spacing` µs.
fn sparks(time: f32, spacing: f32, density: f32, key: u32) -> f32 {
    let cells = time / spacing + fine_draws(key).x;
    let draws = unpack4x8unorm(hash(key + u32(cells) + 1u));
    let along = fract(cells) / (0.15 + 0.85 * draws.y);
    return select(0.0, (0.25 + 0.9 * draws.z) * saturate(1.0 - along), draws.x < density);
}

// Returns how much of the signal a dropout takes, from 0 to 1. A flaw in the tape starts sharply and ends raggedly.
fn dropout(line: TapeLine, pixel: Pixel, time: f32) -> f32 {
    let chance = u.params.dropouts / (FIELD_LINES * f32(FIELD_RATE));
    if f32(hash(line.key + 1u) >> 8u) >= chance * 16777216.0 { return 0.0; }
    let draws = fine_draws(line.key + 2u);
    let along = (pixel.uv.x - draws.x) / widths_from(0.7 - 3.5 * log(1.0 - 0.99 * draws.y), pixel);
    let ragged = 0.6 * along * (1.0 + smooth_noise(2.5 * time, line.key).z);
    return select(0.0, saturate(1.0 - ragged), along > 0.0 && along < 1.0);
}

fn value_at(pixel: Pixel) -> vec4f {
    let seed = hash(u.params.seed) + 16u * u.generation.index;
    let line = tape_line(line_of(pixel), seed);
    let time = pixel.uv.x / widths_from(1.0, pixel);

    // Only the deck that plays the last copy can be off its track, or paused.
    let is_last = u.generation.is_dubbed == 0u;
    let tracking = tracking_bar(line, select(0.0, u.params.tracking, is_last));
    let crossing = crossing_bar(line, select(1.0, tape_speed(), is_last));
    let since_switch = since_head_switch(line, pixel.uv.x);
    let switched = select(0.0, u.params.head_switching, since_switch > 0.0);
    let loss = max(tracking.loss, crossing.loss);

    let skew = switched * (0.35 + exp(-max(floor(since_switch), 0.0) / 2.0) + 0.12 * white_noise(line.key).z) / 1.35;
    let delay = u.params.jitter * time_base_error(line) + skew + tracking.skew + crossing.skew + tear(line, loss);
    let across = pixel.uv.x - widths_from(delay, pixel);
    // A line that is moved uncovers the black of the blanking interval.
    let shown = saturate(min(across, 1.0 - across) * pixel.size.x + 0.5);
    var luma = shown * clamp(luma_at(pixel, across), -0.15, 1.15);  // a recorder's dark and white clips
    var chroma = shown * chroma_at(pixel, across - widths_from(u.params.chroma_delay, pixel));

    // Noise that is finer than a small picture's pixels averages out.
    let fineness = rows_per_line(pixel);
    let upset = loss + 0.3 * min(switched, 1.0);
    let grain = white_noise(hash(line.key + 3u) + pixel.texel.x);
    let streaks = smooth_noise(time / 2.5 + fine_draws(line.key).x, hash(line.key + 4u));
    luma += fineness * (u.params.luma_noise + 3.0 * upset * upset) * (0.03 * grain.x + 0.012 * streaks.x);

    let blotches = value_noise(vec2f(time / 3.0, line.number / 2.0), key_of_frame(line, 5u));
    let chroma_noise = fineness * (u.params.chroma_noise + 2.0 * upset);
    let phase_error = chroma_noise * (0.12 * streaks.y + 0.1 * blotches.z) + 0.5 * min(switched, 1.0) * streaks.w;
    chroma = with_phase_error(chroma, phase_error);
    chroma *= 1.0 + 0.12 * chroma_noise * (streaks.z + blotches.w);
    chroma += chroma_noise * (0.03 * grain.yz + 0.014 * blotches.xy);
    chroma *= 1.0 - smoothstep(0.35, 0.8, upset);  // the colour killer

    // As the signal weakens it first sparks, and then gives way to snow.
    let luck = fine_draws(line.key + 5u).x;
    let density = loss * loss * (0.15 + 2.0 * luck * luck);
    let snow = 0.35 + 0.55 * smooth_noise(2.2 * time, hash(line.key + 6u)).x + 0.3 * streaks.w;
    luma = mix(luma, snow, smoothstep(0.6, 0.95, loss + 0.2 * streaks.z * loss));
    let long_sparks = sparks(time, 4.0, density, hash(line.key + 7u));
    let short_sparks = sparks(time, 0.9, 0.4 * density, hash(line.key + 8u));
    let lost = saturate(max(max(long_sparks, short_sparks), dropout(line, pixel, time)));
    return vec4f(mix(vec3f(luma, chroma), vec3f(1.0, 0.0, 0.0), lost), 1.0);
}
