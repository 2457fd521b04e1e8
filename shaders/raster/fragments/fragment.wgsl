// The fragment that a shader is given which changes a picture fragment by fragment. Without MSAA it is a whole pixel.

struct Fragment {
    texel: vec2u,  // its pixel
    metres: f32,  // its depth
    mask: u32,  // the samples that it covers
    slot: u32,  // its place in the list of extra fragments, or 0 if it is its pixel's primary one
}
