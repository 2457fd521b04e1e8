// Counts the cards of a draw list into `counters[0]`. Python defines SECTIONS, and CORNERS: the vertices of a card.

@compute @workgroup_size(1)
fn main() {
    for (var section = 0u; section < SECTIONS; section++) { atomicAdd(&counters[0], arguments[section].x / CORNERS); }
}
