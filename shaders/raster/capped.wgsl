// Stands in for raster/uncapped in a scene with clipping planes: moves a pixel that shows a cap onto its plane.
#import raster/caps
#import raster/hit

fn capped_depth(position: vec2f, triangle_id: u32, metres: f32) -> f32 {
    if triangle_id == 0u { return metres; }
    let cut = cut_seen_at(position, size_of_ids(), instances[instance_index(triangle_id)].material);
    if !cut.is_capped { return metres; }
    let hit = hit_at(vec2u(position), triangle_id);
    let is_inside = (dot(hit.triangle.face, hit.ray.step) > 0.0) != (determinant(hit.to_view) < 0.0);
    return select(metres, min(cut.steps, metres), is_inside);
}
