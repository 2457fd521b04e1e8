// Unpacks one rasterised layer of blended surfaces into `ids`. Where the id is not 0 it also writes `reached`: the
// composite of the layers in front, as four half floats, and then the bits of this layer's reversed Z.
// Python generates `nearer_light(texel)`: that composite, which is 0 for the first layer.
#import raster/read_target

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_ids()) { return; }
    let triangle_id = id_at(id.xy, 0u);
    textureStore(ids, id.xy, vec4u(triangle_id));
    if triangle_id == 0u { return; }
    let light = nearer_light(id.xy);
    textureStore(reached, id.xy, vec4u(pack2x16float(light.rg), pack2x16float(light.ba), bitcast<u32>(z_at(id.xy, 0u)), 0u));
}
