// The cells of equal area in which a bake keeps each hour's sky. The horizon lies between two rows.
#import lib/vectors

const SKY_CELLS = vec2u(64u, 48u);

// The direction of a place on the map, in cells.
fn direction_of_sky_place(place: vec2f) -> vec3f {
    let share = place / vec2f(SKY_CELLS);
    let y = 1.0 - 2.0 * share.y;
    let turn = 2.0 * PI * (share.x - 0.5);
    return vec3f(cos(turn), 0.0, sin(turn)) * sqrt(saturate(1.0 - y * y)) + vec3f(0.0, y, 0.0);
}

// The index of the cell that holds a direction, counting along the rows.
fn sky_cell_of(direction: vec3f) -> u32 {
    let share = vec2f(0.5 + atan2(direction.z, direction.x + 1e-20) / (2.0 * PI), 0.5 - 0.5 * direction.y);
    let cell = min(vec2u(max(share, vec2f(0.0)) * vec2f(SKY_CELLS)), SKY_CELLS - 1u);
    return cell.y * SKY_CELLS.x + cell.x;
}
