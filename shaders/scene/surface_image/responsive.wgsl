// The surface_image node's interfaces/responsive: the pixels within a moving picture.
#import scene/surface_image/placed

const RESPONSIVE_MARGIN = 2;  // pixels; an outline needs its history, and TAA reads the motion of a pixel's neighbours

fn has_moving_image(material: u32) -> bool {
    for (var number = top_image_of(material); number != 0u;) {
        let image = placed_image(number);
        if image.moves { return true; }
        number = image.beneath;
    }
    return false;
}

fn is_responsive(texel: vec2u, triangle_id: u32) -> bool {
    let instance = instance_index(triangle_id);
    if !has_moving_image(instances[instance].material) { return false; }
    for (var tap = 0; tap < 4; tap++) {
        let beside = vec2i(texel) + RESPONSIVE_MARGIN * (2 * vec2i(tap % 2, tap / 2) - 1);
        let other = textureLoad(ids, clamp(beside, vec2i(0), vec2i(size_of_ids()) - 1), 0).r;
        if other == 0u || instance_index(other) != instance { return false; }
    }
    let hit = hit_at(texel, triangle_id);
    let rows = hit.instance.rows;
    let scale = sqrt(rows[0] * rows[0] + rows[1] * rows[1] + rows[2] * rows[2]).xyz;
    let uvs = mat3x4f(vertices[hit.indices[0]].uvs, vertices[hit.indices[1]].uvs, vertices[hit.indices[2]].uvs) * hit.weights;
    let rests = mat3x3f(scale * positions[hit.indices[0]].point, scale * positions[hit.indices[1]].point, scale * positions[hit.indices[2]].point);
    for (var number = top_image_of(hit.instance.material); number != 0u;) {
        let image = placed_image(number);
        let uv = image_uv(image, uvs, rests * hit.weights, 1.0);
        let is_within = image.outside == OUTSIDE_REPEATS || (all(uv >= image.bounds.xy) && all(uv <= image.bounds.zw));
        let share = image.opacity * image_reach(image, cross(rests[1] - rests[0], rests[2] - rests[0]));
        if image.moves && is_within && share > 0.0 { return true; }
        number = image.beneath;
    }
    return false;
}
