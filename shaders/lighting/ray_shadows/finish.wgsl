// Writes the shadow mask: the sun's share from `sun_rays`, filtered within its penumbra, and the lamps' shares.
#import lighting/ray_shadows/mask
#import lighting/ray_shadows/no_lamps

// A workgroup's part of `sun_rays`, with a border, and a bit each for whether it has light and a soft shadow.
const BORDER = 2;
const TILE = vec2i(8, 16) + 2 * BORDER;
var<workgroup> tile: array<u32, TILE.x * TILE.y>;
var<workgroup> contents: atomic<u32>;

// The first word of the mask, for the pixel at `middle` in the tile. The filter is as wide as the narrowest penumbra
// that it covers allows, so that a shadow stays sharp where it touches its caster.
fn filtered_sun(middle: i32) -> u32 {
    let own = tile[middle];
    if (own & SUN_BITS) == SUN_BITS || atomicLoad(&contents) != 3u { return own; }
    var sums = array(vec2f(f32(own & SUN_BITS), 1.0), vec2f(), vec2f());  // of the rings around the pixel
    var radius = u32(BORDER);
    for (var tap = 0; tap < 25; tap++) {
        let offset = vec2i(tap % 5, tap / 5) - BORDER;
        let word = tile[middle + offset.y * TILE.x + offset.x];
        if (word & SUN_BITS) == SUN_BITS || abs(bitcast<f32>(word) - bitcast<f32>(own)) > 0.02 * bitcast<f32>(own) { continue; }
        let ring = max(abs(offset.x), abs(offset.y));
        if f32(word & SUN_BITS) < SUN_STEPS { radius = min(radius, (word & PENUMBRA_BITS) >> 8u); }
        if ring > 0 { sums[ring] += vec2f(f32(word & SUN_BITS), 1.0); }
    }
    let sum = sums[0] + f32(radius > 0u) * select(0.5, 0.8, radius > 1u) * sums[1] + f32(radius > 1u) * 0.4 * sums[2];
    return (own & ~SUN_BITS) | u32(sum.x / sum.y + 0.5);
}

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u, @builtin(local_invocation_index) thread: u32) {
    let size = size_of_result();
    if thread == 0u { atomicStore(&contents, 0u); }
    workgroupBarrier();
    for (var index = i32(thread); index < TILE.x * TILE.y; index += 128) {
        let texel = vec2i(id.xy - local.xy) + vec2i(index % TILE.x, index / TILE.x) - BORDER;
        tile[index] = textureLoad(sun_rays, clamp(texel, vec2i(0), vec2i(size) - 1), 0).r;
        // Only a tile with both light and a soft shadow needs the filter.
        let share = tile[index] & SUN_BITS;
        let kind = select(0u, 1u, share != 0u && share != SUN_BITS) | select(0u, 2u, (tile[index] & PENUMBRA_BITS) != 0u);
        if (atomicLoad(&contents) & kind) != kind { atomicOr(&contents, kind); }
    }
    workgroupBarrier();
    if any(id.xy >= size) { return; }
    var words = lamp_words(id.xy, size);
    words[0] = filtered_sun((i32(local.y) + BORDER) * TILE.x + i32(local.x) + BORDER);
    for (var layer = 0u; layer < MASK_LAYERS; layer++) {
        textureStore(result, id.xy, layer, vec4u(words[4u * layer], words[4u * layer + 1u], words[4u * layer + 2u], words[4u * layer + 3u]));
    }
}
