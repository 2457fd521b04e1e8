// The layout of the shadow mask, in words that run through each texel's channels and then its layers. The first has the
// pixel's depth, and the sun's share in its low 8 bits. Each other has two of the LAMP_SLOTS, which hold a light's index
// plus 1, and its share in their low SHARE_BITS. Python defines those two numbers.

const MASK_WORDS = 1u + (LAMP_SLOTS + 1u) / 2u;
const MASK_LAYERS = (MASK_WORDS + 3u) / 4u;
const SUN_BITS = 255u;  // all are set where the surface faces away from the sun, and so cast no ray
const PENUMBRA_BITS = 0x300u;
const SUN_STEPS = 254.0;
const SHARE_STEPS = (1u << SHARE_BITS) - 1u;
