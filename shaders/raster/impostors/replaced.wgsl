// Stands in for raster/culling/replaced. It reads `impostors_chosen`, which raster/impostors/choose writes.
#import lib/texture_list

fn is_replaced(instance: u32, view: u32) -> bool {
    return ((textureLoad(impostors_chosen, flat_texel(instance), view / 32u, 0).r >> (view % 32u)) & 1u) != 0u;
}
