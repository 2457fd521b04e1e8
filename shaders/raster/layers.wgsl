// Writes the G-buffer's layers in a pass of their own, for an adapter on which raster/materials has no texture to spare.
#import raster/store_layers
#import raster/surface_point

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_layers_out()) { return; }
    var found = PLAIN_LAYERS;
    let triangle_id = textureLoad(ids, id.xy, 0).r;
    if triangle_id != 0u && (materials[instances[instance_index(triangle_id)].material].flags & LAYERED) != 0u {
        found = layers_of(surface_point_at(id.xy, triangle_id));
    }
    store_layers(id.xy, found);
}
