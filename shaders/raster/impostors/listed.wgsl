// Reads the draw list `packets`, in which raster/culling/gather has listed each card as a cluster of one packet.
#import raster/impostors/card

fn listed_card(index: u32) -> ProjectedCard {
    let packet = textureLoad(packets, flat_texel(index), 0).r;
    return project_card(packet % (1u << VIEW_SHIFT) / (CLUSTER_TRIANGLES / PACKET_TRIANGLES), packet >> VIEW_SHIFT);
}
