// Gathers one coarse level of the pyramid, `u.step.index`, into a texture with a layer for each receiver.
#import effects/caustics/gathering

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !is_in_level(vec2i(id.xy), u.step.index) { return; }
    for (var layer = 0; layer < RECEIVERS; layer++) { textureStore(result, id.xy, layer, gathered(vec2i(id.xy), u.step.index, layer)); }
}
