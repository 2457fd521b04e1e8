// The late phase of two-phase Hi-Z occlusion culling (Haar and Aaltonen 2015). It tests each cluster against the
// pyramid of the early phase's depth, lists the visible ones that are not yet drawn, and records in `seen` what the
// next frame starts with. The entry point is in raster/culling/test.
#import raster/culling/hidden
#import raster/culling/test

fn is_drawn(index: u32, projected: ProjectedCluster, view: u32) -> bool {
    let visible = projected.in_view && !(projected.bounded && is_hidden(projected.low, projected.high, projected.nearest, view));
    textureStore(seen, flat_texel(index), vec4f(f32(visible)));
    return visible && packets_in(early_flags[index]) == 0u;
}
