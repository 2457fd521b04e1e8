// Gives each tile its slots in the list of extra fragments, by a prefix sum in one workgroup. If the list would overflow,
// every pixel is allowed fewer. Python defines CAPACITY, the number of fragments that the list has room for.
#import raster/fragments/tiles

const THREADS = 256u;

var<workgroup> sums: array<vec3u, THREADS>;

fn store(index: u32, number: u32) {
    textureStore(tile_starts, flat_texel(index), vec4u(number));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
    let tiles = tile_grid().x * tile_grid().y;
    let each = (tiles + THREADS - 1u) / THREADS;
    let end = min((thread + 1u) * each, tiles);
    var own = vec3u(0u);
    for (var tile = thread * each; tile < end; tile++) { own += unpacked_counts(tile_counts[tile]); }
    sums[thread] = own;
    workgroupBarrier();

    var before = vec3u(0u);
    var total = vec3u(0u);
    for (var other = 0u; other < THREADS; other++) {
        if other == thread { before = total; }
        total += sums[other];
    }
    let fits = vec3u(vec3u(total.x, total.x + total.y, total.x + total.y + total.z) <= vec3u(CAPACITY));
    var slot = 1u + dot(before, fits);
    for (var tile = thread * each; tile < end; tile++) {
        store(FIRST_TILE + tile, slot);
        slot += dot(unpacked_counts(tile_counts[tile]), fits);
    }
    if thread == 0u {
        store(MOST_EXTRAS, fits.x + fits.y + fits.z);
        store(LISTED, dot(total, fits));
        store(MERGED, dot(total, 1u - fits));
        store(FIRST_TILE + tiles, 1u + dot(total, fits));
    }
}
