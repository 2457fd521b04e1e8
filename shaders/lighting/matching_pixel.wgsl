// Stands in for lighting/screen_pixel for MSAA's extra fragments, whose own pixel may show another surface. Of that pixel
// and the eight around it, it picks the one that lies closest to the fragment's plane.
#import raster/fragments/layout
#import scene/view

// Distances from the plane, in the widths of a pixel.
const ON_THE_PLANE = 0.25;  // the search ends at a pixel that is this close
const SAME_SURFACE = 3.0;
const ALONG_THE_PLANE = 0.02;  // how much a distance within the plane counts, as another surface may cross it far away

fn screen_pixel(texel: vec2u, point: vec3f, face: vec3f) -> vec3u {
    let size = size_of_depth();
    let own = covered_texel(fragment_list[slot_of(texel)].x);
    let span = pixel_span(u.camera, -point.z, size);
    var best = vec3u(own, 0u);
    var least = SAME_SURFACE * span;
    for (var tap = 0u; tap < 9u && least > ON_THE_PLANE * span; tap++) {
        let other = neighbor_of(own, tap, size);
        let offset = point_at(u.camera, other, size, textureLoad(depth, other, 0).r) - point;
        let apart = abs(dot(offset, face)) + ALONG_THE_PLANE * abs(offset.z);
        if apart < least {
            least = apart;
            best = vec3u(other, 1u);
        }
    }
    return best;
}
