// Copies one rasterised layer of glass, `u.step.index`, into the buffers that effects/caustics/shell describes.
#import effects/caustics/shell

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !is_in_map(vec2i(id.xy)) { return; }
    let index = map_index(vec2i(id.xy)) * LAYERS + u.step.index;
    if textureLoad(ids, id.xy, 0).r == 0u {
        shells[index] = vec4u(vec2u(bitcast<u32>(f32(NO_SURFACE))), 0u, 0u);
        return;
    }
    let pane = unpacked_pane(textureLoad(fronts, id.xy, 0));
    let z = textureLoad(reached, id.xy, 0).xy;
    let back = textureLoad(backs, id.xy, 0).r;
    var color = pane.color;
    if !has_back(z) { color *= exp(-materials[pane.material].absorption * open_thickness(pane.material, back)); }
    shells[index] = packed_shell(Shell(map_depth(z.x), map_depth(z.y), color, pane.transmission * (1.0 - pane.metallic), pane.roughness, pane.alpha, pane.material));
    let behind = oct_decode(unpack2x16snorm(back));
    shell_normals[index] = vec2u(pack2x16snorm(oct_encode(map_direction(pane.normal))), pack2x16snorm(oct_encode(map_direction(behind))));
}
