// Turns one rasterised layer of opaque surfaces into planes. `planes` gets the depth in map space and its gradient.
// `ids` and `reached` are for effects/glass/peel, so that the next layer lies clearly behind this one.
#import effects/caustics/space
#import raster/hit
#import raster/read_target

const STEEPEST = 32.0;

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !is_in_map(vec2i(id.xy)) { return; }
    let triangle_id = id_at(id.xy, 0u);
    textureStore(ids, id.xy, vec4u(triangle_id));
    if triangle_id == 0u {
        textureStore(planes, id.xy, vec4f(NO_SURFACE, 0.0, 0.0, 0.0));
        return;
    }
    let z = z_at(id.xy, 0u);
    let face = map_direction(hit_at(id.xy, triangle_id).triangle.face);
    let slope = -sign(face.z) * face.xy / max(abs(face.z), max(length(face.xy) / STEEPEST, 1e-30));
    let gap = 2.0 * receiver_tolerance(slope) * map_texel_metres() / u.caustic_view.far;
    textureStore(reached, id.xy, vec4f(z - gap, 0.0, 0.0, 0.0));
    textureStore(planes, id.xy, vec4f(map_depth(z), slope, 0.0));
}
