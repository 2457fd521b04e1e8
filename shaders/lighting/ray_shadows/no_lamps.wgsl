// The lamps' words of the shadow mask, where there are no lamps. lighting/ray_shadows/lamps replaces this.

fn lamp_words(texel: vec2u, size: vec2u) -> array<u32, 4u * MASK_LAYERS> {
    return array<u32, 4u * MASK_LAYERS>();
}
