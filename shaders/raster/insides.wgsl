// Which back faces a clipping plane exposes, for both rasterisers.
#import interfaces/clipping
#import raster/peeling

// Whether a camera draws the back faces of a single-sided material, as it looks into it through a cut. A layer that is
// peeled from behind another never does, or it would also find the back of every mesh that is whole.
fn shows_inside(material: u32) -> bool {
    const BEFORE_EVERYTHING = 2.0;  // as reversed Z
    return CLIPS && is_clipped(u.raster_views.positions[0].xyz, material) && is_beyond(vec2u(0u), 0u, BEFORE_EVERYTHING);
}
