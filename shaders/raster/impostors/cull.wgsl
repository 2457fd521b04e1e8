// Tests each card as raster/culling/test does a cluster: it is drawn if it was chosen, covers a pixel and is not hidden.
#import raster/culling/groups
#import raster/culling/replaced
#import raster/impostors/card
#import raster/impostors/hiding

fn is_drawn(index: u32, view: u32) -> bool {
    if !is_replaced(cards[index].instance, view) { return false; }
    let card = project_card(index, view);
    return all(card.low <= card.high) && !is_hidden(card.low, card.high, card.nearest, view);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let group = groups[id.x];
    var count = 0u;
    if thread < group.count { count = u32(is_drawn(group.first_cluster + thread, group.view)); }
    let before = sum_before(thread, count);
    visibility_flags[id.x * THREADS + thread] = (before << PACKET_BITS) | count;
    if thread == THREADS - 1u { totals[id.x] = before + count; }
}
