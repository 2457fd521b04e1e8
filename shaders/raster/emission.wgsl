// Writes the G-buffer's emitted light, in cd/m², from the visibility buffer `ids`.
#import raster/every_pixel
#import raster/surface_point
#import lib/pixel

fn write_pixel(texel: vec2u, triangle_id: u32) {
    var glow = vec3f(0.0);
    if triangle_id != 0u {
        let index = instances[instance_index(triangle_id)].material;
        glow = max(materials[index].emissive * u.scales.emission, vec3f(0.0));
        if any(glow > vec3f(0.0)) { glow *= emission_mask(index, surface_point_at(texel, triangle_id).at); }
    }
    textureStore(emissive_out, texel, within_half(vec4f(glow, 1.0)));
}
