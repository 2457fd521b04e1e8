// Builds the draw list by stream compaction: packs the packets that survived culling into one run for each section, and
// writes each section's indirect draw arguments. Python defines CORNERS: the vertices that are drawn for a packet.
#import raster/culling/groups
#import lib/texture_list

var<workgroup> earlier_packets: atomic<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let group = groups[id.x];
    if thread == 0u { atomicStore(&earlier_packets, 0u); }
    workgroupBarrier();
    var sum = 0u;
    if totals[id.x] > 0u || group.closes != 0u {
        for (var other = group.first_group + thread; other < id.x; other += THREADS) { sum += totals[other]; }
    }
    if sum > 0u { atomicAdd(&earlier_packets, sum); }
    workgroupBarrier();
    let before = atomicLoad(&earlier_packets);

    let flags = visibility_flags[id.x * THREADS + thread];
    let first = (group.view << VIEW_SHIFT) + (group.first_cluster + thread) * (CLUSTER_TRIANGLES / PACKET_TRIANGLES);
    for (var packet = 0u; packet < packets_in(flags); packet++) {
        textureStore(packets, flat_texel(group.first_packet + before + (flags >> PACKET_BITS) + packet), vec4u(first + packet));
    }
    if thread == 0u && group.closes != 0u {
        arguments[group.closes - 1u] = vec4u(CORNERS * (before + totals[id.x]), 1u, CORNERS * group.first_packet, 0u);
    }
}
