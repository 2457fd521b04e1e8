// Gives a pixel the traced light of the four cells around it, as far as their surfaces are like its own.
#import lib/sampling
#import gi/traced/cells

const LEAST_WEIGHT = 1e-5;  // a pixel that matches its cells less than this keeps the light of the probes

// The light in each lobe of the pixel whose surface is `here`, and in alpha the share by which it replaces the probes'.
fn traced_at(texel: vec2u, here: Guide) -> mat2x4f {
    if here.metres >= EMPTY_DEPTH { return mat2x4f(); }
    let point = point_at(u.camera, texel, size_of_depth(), here.metres);
    let place = (vec2f(texel) - vec2f(cell_corner()) + 0.01) / f32(u.grid.divisor);
    let weights = bilinear_weights(fract(place)) + 0.01;
    var sum = Found();
    for (var tap = 0; tap < select(4, 1, u.grid.divisor == 1u); tap++) {
        let cell = vec2u(clamp(vec2i(floor(place)) + vec2i(tap % 2, tap / 2), vec2i(0), vec2i(size_of_found()) - 1));
        let likeness = cell_likeness(cell, unpacked_guide(textureLoad(guide, cell, 0)), here, point);
        sum = with_share(sum, weights[tap] * likeness, unpacked_found(textureLoad(found, cell, 0)));
    }
    let turned = clamp(1.0 + dot(sum.slope, here.normal) / max(luma_of(sum.light[0]), 1e-20), 0.0, 2.0);
    let light = sum.light * (1.0 / max(sum.frames, 1e-20));
    let share = u.params.strength * saturate(sum.frames / LEAST_WEIGHT);
    return mat2x4f(vec4f(turned * light[0], share), vec4f(light[1], share * second_lobe_share(texel)));
}
