// GPU-driven cluster culling: projects each cluster's AABB, applies LOD selection and frustum culling, and writes the
// cluster's visibility flags. The importing module (in_view, seen_before or newly_seen) defines `is_drawn`, which has
// the last word. Python defines HAS_IDS, which is false for shadow maps.
#import raster/culling/groups
#import raster/samples
#import raster/views
#import lib/texture_list
#import interfaces/culling

const SNAPPING = 0.02;  // the pixels by which snapping to the subpixel grid may move a vertex
const REACH = SNAPPING + select(0.0, SAMPLE_REACH, RASTER_SAMPLES > 1u);  // how far from a pixel's centre it may be covered

// A cluster's AABB, projected into one view.
struct ProjectedCluster {
    in_view: bool,  // the cluster is at its instance's LOD, and passes frustum culling
    bounded: bool,  // false if it crosses the near plane or deforms, and then the fields below mean nothing
    low: vec2i,  // the first and the last pixel that the cluster may cover
    high: vec2i,
    nearest: f32,  // its nearest depth, in reversed Z
}

// A point's margins from the frustum's left, bottom, right and top planes; each is below 0 if the point is outside.
fn within_sides(clip: vec4f) -> vec4f {
    return 1.001 * clip.w + vec4f(clip.xy, -clip.xy);
}

fn project_cluster(cluster: Cluster, view: u32) -> ProjectedCluster {
    let meshlet = meshlets[cluster.meshlet];
    var found = ProjectedCluster(meshlet.level == level_of(cluster.instance), false, vec2i(), vec2i(), 0.0);
    if !found.in_view || meshlet.deformed != 0u { return found; }
    let placement = placement_of(instances[cluster.instance]);
    var furthest_in = vec4f(-1.0);
    var before_near = vec2<bool>();  // whether any corner is in front of the near plane, and whether any is behind it
    var low = vec2f(3e38);
    var high = vec2f(-3e38);
    for (var corner = 0u; corner < 8u; corner++) {
        let sides = select(vec3f(-1.0), vec3f(1.0), (vec3u(corner) & vec3u(1u, 2u, 4u)) != vec3u(0u));
        let clip = clip_position(meshlet.center + sides * meshlet.half_size, placement, view);
        furthest_in = max(furthest_in, within_sides(clip));
        before_near |= vec2(clip.z > clip.w, clip.z <= 1.001 * clip.w);
        let ndc = clip.xyz / max(clip.w, 1e-30) * vec3f(0.5, -0.5, 1.0);
        low = min(low, ndc.xy);
        high = max(high, ndc.xy);
        found.nearest = max(found.nearest, ndc.z);
    }
    let size = vec2f(u.raster_target.size);
    found.bounded = !before_near.x;
    found.low = vec2i(clamp(ceil((low + 0.5) * size - 0.5 - REACH), vec2f(0.0), size));
    found.high = vec2i(clamp(floor((high + 0.5) * size - 0.5 + REACH), vec2f(-1.0), size - 1.0));
    if culls_to_frustum() {
        // Only shadow maps cull a cluster that covers no texel. On screen the jitter would make it come and go, and so
        // it would always be drawn in the late phase.
        let between_texels = !HAS_IDS && found.bounded && any(found.high < found.low);
        found.in_view = all(furthest_in >= vec4f(0.0)) && before_near.y && !between_texels;
    }
    return found;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let group = groups[id.x];
    let index = id.x * THREADS + thread;
    var count = 0u;
    if thread < group.count {
        let cluster = clusters[group.first_cluster + thread];
        let drawn = is_drawn(index, project_cluster(cluster, group.view), group.view);
        count = u32(drawn) * ((cluster.count + PACKET_TRIANGLES - 1u) / PACKET_TRIANGLES);
    }
    let before = sum_before(thread, count);
    visibility_flags[index] = (before << PACKET_BITS) | count;
    if thread == THREADS - 1u { totals[id.x] = before + count; }
}
