// Where in the picture a texel of a G-buffer is evaluated. For the G-buffer of MSAA's extra fragments,
// raster/fragments/material_position or lighting/fragment_position replaces this module.
#import scene/view

// A position in pixels.
fn shaded_position(texel: vec2u) -> vec2f {
    return sample_position(texel);
}
