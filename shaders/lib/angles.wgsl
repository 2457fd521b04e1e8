// Angles that come out the same on every GPU. WGSL lets `sin` and `cos` be wrong by 2⁻¹¹, which is a pixel at the far
// side of a rotated picture.

// Returns the cosine and the sine of an angle in degrees, within 1e-6. It is exact at every right angle.
fn direction_of_degrees(angle: f32) -> vec2f {
    let quarters = round(angle / 90.0);
    let x = radians(angle - 90.0 * quarters);
    let xx = x * x;
    // Taylor series, which need only reach 45°.
    let cosine = 1.0 + xx * (-0.5 + xx * (1.0 / 24.0 + xx * (-1.0 / 720.0 + xx * (1.0 / 40320.0))));
    let sine = x * (1.0 + xx * (-1.0 / 6.0 + xx * (1.0 / 120.0 + xx * (-1.0 / 5040.0))));
    let near = select(vec2f(cosine, sine), vec2f(-sine, cosine), (i32(quarters) & 1) != 0);
    return select(near, -near, (i32(quarters) & 2) != 0);
}
