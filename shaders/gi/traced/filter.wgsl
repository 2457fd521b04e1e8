// One pass of an edge-avoiding à-trous filter (Dammertz et al. 2010) over the traced light, with taps `u.stride.cells`
// apart. Its weights depend on the surfaces alone: one that also avoided bright neighbours would lose their light.
#import gi/traced/cells

// The widest strides, as shares of the picture's height: for each unit of a lobe's alpha, and for any lobe. A still
// picture has more samples, so it needs less.
const LOBE_BLUR = 0.08;
const MOVING_BLUR = 0.06;
const STILL_BLUR = 0.011;

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2i(size_of_result());
    if any(vec2i(id.xy) >= size) { return; }
    let here = unpacked_guide(textureLoad(guide, id.xy, 0));
    let own = textureLoad(found, id.xy, 0);
    let widest = select(MOVING_BLUR, STILL_BLUR, u.temporal.still != 0u) * f32(size.y);
    let radius = min(4.0 * here.roughness + LOBE_BLUR * f32(size.y) * here.roughness * here.roughness, max(widest, 2.5));
    let reach = saturate(1.5 * radius / f32(u.stride.cells) - 0.75);
    if here.metres >= EMPTY_DEPTH || reach == 0.0 {
        textureStore(result, id.xy, own);
        return;
    }
    let point = point_at(u.camera, texel_of_cell(id.xy), size_of_depth(), here.metres);
    var sum = with_share(Found(), 1.0, unpacked_found(own));
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2i(tap % 3, tap / 3) - 1;
        let cell = vec2i(id.xy) + offset * u.stride.cells;
        if tap == 4 || any(cell < vec2i(0)) || any(cell >= size) { continue; }
        let likeness = cell_likeness(vec2u(cell), unpacked_guide(textureLoad(guide, cell, 0)), here, point);
        sum = with_share(sum, select(0.5, 0.25, tap % 2 == 0) * reach * likeness, unpacked_found(textureLoad(found, cell, 0)));
    }
    textureStore(result, id.xy, packed_found(Found(sum.light * (1.0 / sum.frames), 1.0, sum.slope / sum.frames)));
}
