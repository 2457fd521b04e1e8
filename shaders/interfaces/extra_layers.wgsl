// Further layers of the G-buffer, which `layer_at` reads. A provider that leaves this module out has none of them.

const HAS_ANISOTROPY = false;
const ANISOTROPY_LAYER = 0;  // the direction of the greater roughness in view space, and the strength
const HAS_DIFFUSE_TRANSMISSION = false;
const DIFFUSE_TRANSMISSION_LAYER = 0;  // the colour, less what the volume absorbs, and the factor
const HAS_THICKNESS = false;
const THICKNESS_LAYER = 0;  // in x, the depth in metres of a volume that transmits diffusely
