// Writes the id and the linear depth of each pixel's primary fragment, and counts the extra fragments of each tile.
//
// The primary fragment is the one at the pixel's centre, and has its depth there. So these two images are nearly those of
// one sample, and every pass that finds a point from a pixel's depth stays on the surface.
#import interfaces/clipping
#import raster/fragments/pixel_samples
#import raster/hit
#import raster/uncapped

const ON_AN_EDGE = -1e-5;  // the least barycentric of a point that counts as inside, which allows for rounding
const FURTHEST_EXTENSION = 0.02;  // the share of its depth by which a triangle's plane is followed beyond its edge

var<workgroup> tile_count: atomic<u32>;

struct Primary {
    id: u32,
    metres: f32,
}

// Chooses among several fragments: the nearest whose triangle covers the centre, or else the sky, or else the one whose
// triangle comes closest to the centre.
fn primary_among(texel: vec2u, samples: PixelSamples) -> Primary {
    let sky = mask_of(samples, 0u);
    var best = Primary(0u, EMPTY_DEPTH);
    var best_margin = select(-3e38, ON_AN_EDGE, sky != 0u);
    var left = EVERY_SAMPLE & ~sky;
    while left != 0u {
        let id = samples.ids[firstTrailingBit(left)];
        let mask = mask_of(samples, id);
        left &= ~mask;
        let hit = hit_at(texel, id);
        var margin = min(min(min(hit.exact.x, hit.exact.y), hit.exact.z), 0.0);
        if margin > ON_AN_EDGE { margin = 0.0; }
        // With only one sample, a cut-out probably has a hole at the centre.
        if (hit.instance.flags & CUT_OUT) != 0u && countOneBits(mask) == 1u { margin -= 1.0; }
        let point = hit.triangle.corner + hit.triangle.edges * hit.exact.yz;
        if CLIPS && is_clipped(u.camera.position + world_direction(u.camera, point), hit.instance.material) { margin -= 1.0; }
        var metres = -point.z;
        let sampled = metres_from_z(u.camera, mean_within(mask, samples.z));
        if !(metres > 0.0 && (margin == 0.0 || abs(metres - sampled) < FURTHEST_EXTENSION * sampled)) { metres = sampled; }
        if margin > best_margin || (margin == best_margin && metres < best.metres) || (best.id == 0u && sky == 0u) {
            best = Primary(id, metres);
            best_margin = margin;
        }
    }
    return best;
}

@compute @workgroup_size(TILE, TILE)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) tile: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    if thread == 0u { atomicStore(&tile_count, 0u); }
    workgroupBarrier();
    if all(id.xy < u.raster_target.size) {
        let samples = samples_at(id.xy);
        var primary = Primary(samples.ids.x, metres_from_z(u.camera, dot(samples.z, vec4f(0.25))));
        let extras = extras_in(samples);
        if extras > 0u {
            primary = primary_among(id.xy, samples);
            atomicAdd(&tile_count, packed_counts(extras));
        }
        textureStore(ids_out, id.xy, vec4u(primary.id));
        textureStore(depth_out, id.xy, vec4f(capped_depth(sample_position(id.xy), primary.id, primary.metres)));
    }
    workgroupBarrier();
    if thread == 0u && all(tile.xy < tile_grid()) { tile_counts[tile.y * tile_grid().x + tile.x] = atomicLoad(&tile_count); }
}
