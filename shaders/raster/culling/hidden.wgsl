// The occlusion test against the Hi-Z `pyramid`.
#import raster/culling/pyramid

const WIDEST = 512;  // pixels; what is wider on screen is drawn without an occlusion test
const ROUNDING = 1.0001;  // a depth bias, so that a flat cluster never occludes itself

// Whether all from the pixel `first` to the pixel `last` is covered by something nearer than the reversed Z `nearest`.
fn is_hidden(first: vec2i, last: vec2i, nearest: f32, view: u32) -> bool {
    // What falls between pixel centres is tested against the pixels around it.
    let corner = vec2i(u.raster_target.size) - 1;
    let low = clamp(min(first, last), vec2i(0), corner);
    let high = clamp(max(first, last), vec2i(0), corner);
    let across = max(high.x - low.x, high.y - low.y);
    if across > WIDEST { return false; }
    let level = min(firstLeadingBit((u32(across) / 6u) | 1u), COARSEST);
    let first_cell = vec2u(low) >> vec2u(level + 2u);
    let final_cell = vec2u(high) >> vec2u(level + 2u);
    var furthest = 1.0;
    for (var y = first_cell.y; y <= final_cell.y; y++) {
        for (var x = first_cell.x; x <= final_cell.x; x++) {
            furthest = min(furthest, textureLoad(pyramid, pyramid_texel(level, vec2u(x, y)), view, 0).r);
        }
    }
    return ROUNDING * nearest < furthest;
}
