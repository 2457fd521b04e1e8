// Lets something else be drawn in place of an instance's clusters. By default nothing is; raster/impostors/replaced
// stands in for this module.

// Whether culling should skip all of an instance's clusters in a view.
fn is_replaced(instance: u32, view: u32) -> bool {
    return false;
}
