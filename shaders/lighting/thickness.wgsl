// The depth beneath a translucent surface of the G-buffer in which nothing shadows it.
#import scene/view
#import interfaces/extra_layers
#import interfaces/layers

// A translucent wall is often modelled with two faces. It counts as one if they are this share of the picture's height apart.
const WALL_THICKNESS = 0.012;

// The `thickness` of the `Surface` at a pixel.
fn thickness_at(texel: vec2u, point: vec3f) -> f32 {
    if !HAS_DIFFUSE_TRANSMISSION || layer_at(texel, DIFFUSE_TRANSMISSION_LAYER).a == 0.0 { return 0.0; }
    let wall = WALL_THICKNESS * 2.0 * u.camera.half_extent.y * spread_at(u.camera, -point.z);
    return wall + select(0.0, layer_at(texel, THICKNESS_LAYER).x, HAS_THICKNESS);
}
