// How the sun's disc is sampled through the layers of leaves. `u.leaves` is described in app/passes/lighting/canopy.py.

const SUN_TAPS = 32;
const LAYER_HEIGHTS = vec3f(0.6, 1.0, 1.4);  // as multiples of the canopy's height

// The distance between the taps in each layer, as a share of the cookie's side.
fn tap_spacing() -> vec3f {
    return u.leaves.blur * LAYER_HEIGHTS * sqrt(3.14159265 / f32(SUN_TAPS));
}
