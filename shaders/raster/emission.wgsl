// Writes the G-buffer's emitted light, in cd/m², from the visibility buffer `ids`.
#import interfaces/emission_peak
#import raster/every_pixel
#import raster/surface_point
#import lib/pixel

fn write_pixel(texel: vec2u, triangle_id: u32) {
    var glow = vec3f(0.0);
    if triangle_id != 0u {
        let index = instances[instance_index(triangle_id)].material;
        glow = max(materials[index].emissive * u.scales.emission, vec3f(0.0));
        if any(emission_peak(glow, index) > vec3f(0.0)) {
            let here = surface_point_at(texel, triangle_id);
            glow = emission_under_images(glow * emission_mask(index, here.at), here);
        }
    }
    textureStore(emissive_out, texel, within_half(vec4f(glow, 1.0)));
}
