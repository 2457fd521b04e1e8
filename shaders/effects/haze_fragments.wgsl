// Composites volumetric haze over each fragment of a multisampled picture, at that fragment's own depth.
// Python defines DIVISOR, by which `marched` is smaller than the picture.
#import effects/haze
#import raster/fragments/each_pixel

fn changed(fragment: Fragment, color: vec4f) -> vec4f {
    let pixel = pixel_at(fragment.texel, size_of_depth());
    return vec4f(hazed(color.rgb, fragment.metres, pixel, u.params, u.camera, u.box, depth, marched, DIVISOR), color.a);
}
