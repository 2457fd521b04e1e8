// Adds the probes' light at the end of each cell's path, and blends the result into the cell's history.
#import lib/noise
#import lib/pixel
#import lib/sampling
#import gi/traced/cells
#import interfaces/probes

// The exposed light that arrives along a cell's ray.
fn path_light(cell: vec2u) -> vec3f {
    let first = textureLoad(ends, cell, 0, 0);
    let second = textureLoad(ends, cell, 1, 0);
    let matt = unpack_rgb9e5(second.z);
    let glossy = unpack_rgb9e5(second.w);
    if largest_of(matt + glossy) <= 0.0 { return unpack_rgb9e5(first.w); }
    let directions = unpack4x8snorm(second.x);
    let n = oct_decode(directions.xy);
    let v = oct_decode(directions.zw);
    let roughness = unpack2x16unorm(second.y).x;
    let lobe = unit_or(mix(reflect(-v, n), n, roughness * roughness), n);
    let ambient = ambient_at(u.camera.origin + bitcast<vec3f>(first.xyz), n, v, lobe);
    var light = unpack_rgb9e5(first.w) + u.exposure.scale * matt * ambient.diffuse;
    if unpack2x16unorm(second.y).y > 0.0 { light = as_on_screen(light, bitcast<vec3f>(first.xyz), n); }
    return light + u.exposure.scale * glossy * ambient_reflection(ambient, lobe, roughness);
}

// What the same surface had found by the last frame. `frames` is 0 if it was hidden or off the screen.
fn reprojected(own: vec2u, here: Guide) -> Found {
    let texel = texel_of_cell(own);
    let motion = velocity_at(texel);
    let size = vec2i(size_of_last_found());
    let place = (vec2f(own) + 0.5 - motion.xy / f32(u.grid.divisor)) / vec2f(size_of_result()) * vec2f(size) - 0.5;
    let weights = bilinear_weights(fract(place));
    let expected = here.metres * (1.0 + motion.z);
    let v = normalize(ray_through(u.camera, sample_position(texel), size_of_depth()).step);
    let tolerance = 2.0 * f32(u.grid.divisor) * pixel_span(u.camera, expected, size_of_depth()) / max(abs(dot(v, here.face)), 0.1);
    var sum = Found();
    var frames = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let cell = vec2i(floor(place)) + vec2i(tap % 2, tap / 2);
        if any(cell < vec2i(0)) || any(cell >= size) { continue; }
        let there = unpacked_guide(textureLoad(last_guide, cell, 0));
        if abs(there.metres - expected) > tolerance || dot(there.normal, here.normal) < 0.75 { continue; }
        let earlier = unpacked_found(textureLoad(last_found, cell, 0));
        sum = with_share(sum, weights[tap], earlier);
        frames += weights[tap] * earlier.frames;
    }
    let scale = u.exposure.scale / (u.last_exposure.scale * max(sum.frames, 1e-9));
    return Found(scale * sum.light, frames / max(sum.frames, 0.05), scale * sum.slope);
}

// A colour with noise of one step of RGB9E5. Without it, rounding would lose a history's small changes.
fn dithered(color: vec3f, noise: f32) -> vec3f {
    return color + (noise - 0.5) * bitcast<f32>(bitcast<u32>(largest_of(color)) & 0x7f800000u) / 256.0;
}

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_result()) { return; }
    let words = textureLoad(guide, id.xy, 0);
    let here = unpacked_guide(words);
    if here.metres >= EMPTY_DEPTH {
        textureStore(result, id.xy, vec4u());
        return;
    }
    let arriving = finite(vec4f(path_light(id.xy), 0.0)).rgb;
    let ceiling = u.params.ceiling / (largest_of(arriving) * saturate(4.0 * here.roughness * here.roughness) + 1e-9);
    let weights = min(unpack2x16float(words.w), vec2f(ceiling));
    let light = mat2x3f(weights.x * arriving, weights.y * arriving);
    let l = view_direction(u.camera, oct_decode(unpack2x16snorm(textureLoad(rays, id.xy, 0).w)));
    var earlier = Found();
    var kept = 0.0;
    if u.temporal.still == 0u {
        // History follows the surface, which a sharp reflection does not, so such a reflection keeps less of it.
        earlier = reprojected(id.xy, here);
        kept = min(earlier.frames / (earlier.frames + 1.0), u.params.feedback * saturate(4.0 * here.roughness));
    } else if u.temporal.index > 0u && u.jitter.jittered == 0u {
        // Under TAA the frames of a still are averaged later, and doing it twice would weigh them unevenly.
        earlier = reprojected(id.xy, here);
        kept = earlier.frames / (earlier.frames + 1.0);
    }
    let slope = luma_of(light[0]) * lobe_slope(here, l);
    let mean = (1.0 - kept) * light + kept * earlier.light;
    let noise = fine_draws(id.x + hash(id.y + hash(u.temporal.index))).x;
    textureStore(result, id.xy, packed_found(Found(mat2x3f(dithered(mean[0], noise), dithered(mean[1], noise)), 1.0 / (1.0 - kept), mix(slope, earlier.slope, kept))));
}
