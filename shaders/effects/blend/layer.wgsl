// Lights one depth-peeled layer and composites it under the layers in front of it, with premultiplied alpha. It changes
// `stack` in place, and only where the layer is. effects/blend/unpack describes `reached`.
#import lib/pixel
#import lighting/shading
#import raster/every_pixel

fn write_pixel(texel: vec2u, triangle_id: u32) {
    let lit = shade(texel, size_of_ids(), metres_from_z(u.camera, bitcast<f32>(textureLoad(reached, texel, 0).z))).color;
    let words = textureLoad(reached, texel, 0);
    let nearer = vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
    textureStore(stack, texel, within_half(nearer + (1.0 - nearer.a) * textureLoad(albedo, texel, 0).a * vec4f(lit, 1.0)));
}
