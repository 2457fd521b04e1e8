// Writes the G-buffer's layers in a pass of their own: for glass, or where raster/materials has no texture to spare.
#import raster/every_pixel
#import raster/store_layers
#import raster/surface_point

fn write_pixel(texel: vec2u, triangle_id: u32) {
    var found = PLAIN_LAYERS;
    if triangle_id != 0u && (materials[instances[instance_index(triangle_id)].material].flags & LAYERED) != 0u {
        found = layers_of(surface_point_at(texel, triangle_id));
    }
    store_layers(texel, found);
}
