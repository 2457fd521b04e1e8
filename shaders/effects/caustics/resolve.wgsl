// Gathers the finest level of the pyramid, and writes the caustic map that effects/caustics/lookup describes.
#import effects/caustics/gathering
#import effects/caustics/shell
#import lib/packing

// What all the glass at a texel would let through if it did not bend light.
fn straight_tint(texel: vec2i) -> vec3f {
    var tint = vec3f(1.0);
    for (var layer = 0; layer < LAYERS; layer++) {
        let shell = shell_at(texel, layer);
        if shell.front >= NO_SURFACE { break; }
        let face = shell.color * fresnel_transmittance(shell.material, abs(shell_normal(texel, layer, false).z));
        let within = exp(-materials[shell.material].absorption * (shell.back - shell.front) * map_texel_metres());
        tint *= mix(vec3f(1.0), shell.clarity * face * select(vec3f(1.0), within * face, shell.back > shell.front), shell.alpha);
    }
    return tint;
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let texel = vec2i(id.xy);
    if !is_in_map(texel) { return; }
    for (var layer = 0; layer < RECEIVERS; layer++) {
        let receiver = receiver_at(texel, layer);
        let light = gathered(texel, 0, layer);
        let shares = pack2x16float(vec2f(receiver_tolerance(receiver.slope), saturate(light.a)));
        var straight = bitcast<u32>(shell_at(texel, 0).front);
        if layer == 1 { straight = pack_rgb9e5(straight_tint(texel)); }
        result[map_index(texel) * RECEIVERS + layer] = vec4u(bitcast<u32>(receiver.center.z), shares, pack_rgb9e5(light.rgb), straight);
    }
}
