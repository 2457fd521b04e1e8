// Draws glyphs from an atlas onto a canvas. Each workgroup first culls the glyphs to those that touch its tile.
// app/passes/post/lettering.py generates `u.lettering`, in which each glyph has two rows: its corner and size on the
// canvas, with x in subpixel phases, and then its position in the atlas.

const WORDS = 64u;

var<workgroup> nearby: array<atomic<u32>, WORDS>;  // a bit for each glyph that touches the workgroup

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(
    @builtin(local_invocation_id) local: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let corner = redrawn_texel(group.xy * WORKGROUP);
    let id = corner + local.xy;
    let low = vec2f(corner);
    let high = low + f32(WORKGROUP);
    if any(high <= u.lettering.low) || any(low >= u.lettering.high) { return; }
    if thread < WORDS { atomicStore(&nearby[thread], 0u); }
    workgroupBarrier();
    let scale = vec2i(u.lettering.phases, 1);
    for (var index = thread; index < u.lettering.count; index += WORKGROUP * WORKGROUP) {
        let box = u.lettering.glyphs[2u * index] / vec2f(scale).xyxy;
        if all(box.xy < high) && all(box.xy + box.zw > low) { atomicOr(&nearby[index / 32u], 1u << (index % 32u)); }
    }
    workgroupBarrier();
    var most = vec4f(0.0);  // the texel with the most coverage
    for (var word = 0u; 32u * word < u.lettering.count; word++) {
        for (var bits = atomicLoad(&nearby[word]); bits != 0u; bits &= bits - 1u) {
            let row = 2u * (32u * word + firstTrailingBit(bits));
            let box = vec4i(u.lettering.glyphs[row]);
            let within = (vec2i(id) + 1) * scale - 1 - box.xy;
            if all(within >= vec2i(0)) && all(within < box.zw) {
                let texel = textureLoad(atlas, vec2i(u.lettering.glyphs[row + 1u].xy) + within, 0);
                most = select(most, texel, texel.r > most.r);
            }
        }
    }
    if all(id < textureDimensions(result)) { textureStore(result, id, most); }
}
