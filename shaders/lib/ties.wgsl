// Rounding that settles a tie the same way on every GPU. WGSL lets a quotient be wrong in its last bits, so one that
// should be exactly 1.5, such as 3 × 540 / 1080, may come out on either side.

const TIE_STEPS = 4096.0;  // a value within half such a step of a tie is taken to be on it

// A `round` for a quotient of up to a few hundred. A half goes to the even side.
fn tolerant_round(quotient: f32) -> f32 {
    return round(round(quotient * TIE_STEPS) * (1.0 / TIE_STEPS));
}
