// The layout of the Hi-Z pyramid for screen-space reflections (SSR): a buffer with the levels 1 to 6, whose cells are 2
// to 64 pixels a side. A cell holds the `slab_of` its nearest surface's front and its furthest surface's back. All the
// cells within one coarsest cell lie together, so that a ray's steps fall in few cache lines.

const COARSEST_LEVEL = 6u;
const CELLS_A_TILE = 1376u;  // the 1,365 cells within a coarsest one, rounded up to whole cache lines

// Where the cell of a level that holds a pixel is in the pyramid.
fn pyramid_index(level: u32, pixel: vec2u) -> u32 {
    let tile = (pixel.y >> COARSEST_LEVEL) * ((size_of_depth().x + 63u) >> COARSEST_LEVEL) + (pixel.x >> COARSEST_LEVEL);
    let cell = (pixel & vec2u(63u)) >> vec2u(level);
    let coarser = COARSEST_LEVEL - level;
    return tile * CELLS_A_TILE + (0x555u & (0xfffffffcu << (2u * coarser))) + (cell.y << coarser) + cell.x;
}

// Converts depths to a quantity that grows with them, and is linear along a ray on screen. That is the negated
// reciprocal of depth, or in an orthographic view the depth itself.
fn screen_linear_depth(metres: vec2f) -> vec2f {
    return select(-1.0 / metres, metres, u.camera.orthographic != 0u);
}

// The front and the back of a surface at this depth, in screen-linear depth.
fn slab_of(metres: f32) -> vec2f {
    return screen_linear_depth(metres * vec2f(1.0, 1.0 + u.params.thickness));
}
