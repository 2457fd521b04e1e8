// Draws a list of cards into the compute rasteriser's Z-buffer. A few threads share the pixels of each.
#import raster/impostors/atlas
#import raster/impostors/listed
#import raster/compute_raster/place
#import raster/compute_raster/store_depth

const CARDS = 8u;  // that a workgroup draws at a time
const THREADS = 16;  // for each card

@compute @workgroup_size(THREADS, CARDS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var index = group.x * CARDS + id.y; index < arguments[0].x / 6u; index += groups.x * CARDS) {
        let card = listed_card(index);
        let size = card.high - card.low + 1;
        for (var at = i32(id.x) % THREADS; at < size.x * size.y && size.x > 0; at += THREADS) {
            let pixel = vec2u(card.low + vec2i(at % size.x, at / size.x));
            for (var each = 0u; each < RASTER_SAMPLES; each++) {  // a sample is stored as a view
                let found = fragment_at(pixel, each, card.projection, card.toward, card.rows);
                if found.z > 0.0 { store(z_buffer_index(pixel, card.view + each), found.z, found.id); }
            }
        }
    }
}
