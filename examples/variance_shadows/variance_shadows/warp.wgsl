// The exponential warp of an EVSM (Lauritzen and McCool 2008, "Layered Variance Shadow Maps").

// Warps a reversed Z into a depth that grows away from the sun. Up to an exponent of 40, a sum of its squares fits f32.
fn evsm_warp(z: f32, exponent: f32) -> f32 {
    return exp(exponent * (1.0 - 2.0 * saturate(z)));
}
