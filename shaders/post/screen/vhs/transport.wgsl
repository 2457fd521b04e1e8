// The mechanics of a helical-scan deck: when each line is read, and how well the head keeps to its track meanwhile.
#import post/screen/vhs/raster

const FIELD_LINES = f32(LINES / 2u);
const SWITCHED_LINES = 5.0;  // of each field, after the heads have switched; the figure is ntsc-rs's

// A line's place on the tape.
struct TapeLine {
    field: u32,
    number: f32,  // within its field, from the top
    seed: u32,  // differs for each generation
    field_key: u32,
    key: u32,
}

fn tape_line(line: u32, seed: u32) -> TapeLine {
    let field = field_of(line);
    let field_key = hash(frame_key(field, seed));
    return TapeLine(field, f32(line / 2u), seed, field_key, hash(field_key + line / 2u));
}

// Returns a hash key that both fields of a frame share. `purpose` tells one such key from another, and is below 16.
fn key_of_frame(line: TapeLine, purpose: u32) -> u32 {
    return hash(frame_key(line.field / 2u, line.seed + purpose));
}

// Returns four channels of smooth 1D noise, from -1 to 1, with features one unit across.
fn smooth_noise(position: f32, key: u32) -> vec4f {
    let cell = key + bitcast<u32>(i32(floor(position)));
    let along = smoothstep(0.0, 1.0, fract(position));
    return 2.0 * mix(unpack4x8unorm(hash(cell)), unpack4x8unorm(hash(cell + 1u)), along) - 1.0;
}

// Returns a line's time-base error, with a standard deviation of about 1.
fn time_base_error(line: TapeLine) -> f32 {
    // The drum's uneven turning bends both fields of a frame nearly alike, and the tape's scraping shakes each line.
    let slow = wander(line.field, 5u, line.seed);
    let turn = TAU * line.number / FIELD_LINES;
    let drum = dot(slow, vec4f(sin(1.3 * turn), cos(2.1 * turn), 0.7 * sin(4.7 * turn), 0.5 * cos(7.9 * turn)));
    let scrape = smooth_noise(line.number / 5.0, key_of_frame(line, 6u)).x;
    // The first lines lean (flagging), while the television recovers from the head switch.
    let flagging = (4.0 + 3.0 * slow.x) * exp(-line.number / 7.0);
    return 0.9 * drum + 0.9 * scrape + 0.4 * white_noise(line.key).x + flagging;
}

// Returns how many lines ago the heads switched, at `across` of the way along a line. It is negative before they do.
fn since_head_switch(line: TapeLine, across: f32) -> f32 {
    return line.number + across - (FIELD_LINES - SWITCHED_LINES) - 0.4 * unpack4x8unorm(line.field_key).x;
}

// A noise bar, where the head is between two tracks, as one line sees it.
struct NoiseBar {
    loss: f32,  // of the signal: 0 away from the bar, and up to 1 at its centre
    skew: f32,  // the timing step from one track to the next, in µs, as far as the television has yet to follow it
}

// `below` is a line's distance below the bar's centre, and `reach` is half the bar's height. Both are in lines.
fn noise_bar(below: f32, reach: f32, depth: f32, step_size: f32) -> NoiseBar {
    let loss = depth * saturate(1.0 - abs(below) / max(reach, 1e-3));
    return NoiseBar(loss, select(0.0, step_size * exp(-abs(below) / max(0.6 * reach, 1e-3)), below > 0.0));
}

// The bar of a tracking error. It rests below the picture, and a greater error raises it and makes it restless.
fn tracking_bar(line: TapeLine, error: f32) -> NoiseBar {
    let frame = line.field & ~1u;
    let slow = wander(frame, 110u, line.seed + 1u);
    let quick = wander(frame, 8u, line.seed + 2u);
    let roaming = smoothstep(0.5, 1.0, error) * (0.45 + 0.45 * slow.x);
    let center = 1.02 - 0.14 * error * (1.0 + 0.5 * slow.y + 0.15 * quick.x) - 0.9 * roaming;
    let strength = sqrt(error) * (0.85 + 0.15 * slow.z + 0.15 * quick.y);
    let step_size = 2.0 * strength * (1.0 + 0.6 * quick.z);
    return noise_bar(line.number - center * FIELD_LINES, 0.085 * FIELD_LINES * strength, strength, step_size);
}

// The bars of pause and search. At n times the speed of play, the head crosses n - 1 tracks in each field.
fn crossing_bar(line: TapeLine, speed: f32) -> NoiseBar {
    let crossings = max(abs(speed - 1.0), 1e-3);
    let quick = wander(line.field, 3u, line.seed + 3u);
    // Paused, the bar stays low in the picture. In search the bars creep, with the tape.
    let creep = sign(speed) * f32(line.field % 300u) / 300.0;
    let tracks = (line.number / FIELD_LINES - 0.84) * crossings - creep + 0.006 * quick.x;
    let below = (tracks - round(tracks)) / crossings * FIELD_LINES;
    let depth = min(crossings, 1.0);
    let reach = 0.05 * FIELD_LINES * depth / pow(max(crossings, 1.0), 0.3);
    return noise_bar(below, reach, depth, sign(speed - 1.0) * depth * (1.4 + 0.4 * quick.y));
}

// Returns how far a line is torn sideways, in µs. A weak signal loses its sync, so runs of lines start at random.
fn tear(line: TapeLine, loss: f32) -> f32 {
    let key = key_of_frame(line, 4u);
    let run = line.number / 4.0 + 1.0 + 0.7 * smooth_noise(line.number / 5.0, key).y;
    let draws = unpack4x8unorm(hash(hash(key) + u32(run)));
    // Within a run, the television pulls the lines part of the way back.
    let torn = select(0.0, 6.0 * (draws.y - 0.3) * (1.0 - 0.5 * fract(run)), draws.x < 2.0 * loss - 0.1);
    return loss * (torn + 0.3 * loss * white_noise(line.key).y);
}
