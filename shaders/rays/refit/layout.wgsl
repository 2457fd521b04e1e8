// What the passes that refit the BVH share. Python provides `u.refit`, with the rows of the level that is refitted.
#import rays/rows

const BLOCK = 256u;

// The template of a row of `moving`.
fn template_of(row: u32) -> BvhRow {
    return bvh[u.refit.first_template + row];
}

// Where `boxes` has its unions of 16.
fn first_sixteen() -> u32 {
    return (u.refit.size + BLOCK - 1u) / BLOCK * BLOCK;
}

// Where `boxes` has its unions of a whole block.
fn first_block() -> u32 {
    return first_sixteen() / 16u * 17u;
}

fn joined(first: mat2x4f, second: mat2x4f) -> mat2x4f {
    return mat2x4f(min(first[0], second[0]), min(first[1], second[1]));
}
