// Reads a table that app/passes/post/lookups.py made with `filtered=True`. The compiler declares `linear_clamp`.

// Interpolates between a table's `length` entries, which lie evenly from 0 to 1.
fn lookup_filtered(table: texture_2d<f32>, length: f32, at: f32) -> vec4f {
    return textureSampleLevel(table, linear_clamp, vec2f(at * (1.0 - 1.0 / length) + 0.5 / length, 0.5), 0.0);
}
