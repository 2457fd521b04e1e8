// Depth peeling, for both rasterisers. By default nothing is peeled; effects/glass/peel or effects/blend/peel replaces
// this module.

// Whether a fragment at the reversed depth `z` lies behind the previous layer, and so may be drawn.
fn is_beyond(texel: vec2u, view: u32, z: f32) -> bool {
    return true;
}
