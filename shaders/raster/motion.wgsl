// Motion vectors, from the visibility buffer and the last frame's camera and pose. xy is the pixels moved since the
// last frame, z the share by which the surface was further away, and w a tag for its instance, for TAA.
// The tag has a half added where TAA should keep little history.
// In a shot's first frame, the "last" camera and pose are later ones, and `u.motion_order.sign` is -1.
// Python defines DEFORMS, which is whether any of the scene's vertices move within their mesh.
#import raster/hit
#import lib/pixel
#import interfaces/last_vertices
#import interfaces/responsive

const OFF_SCREEN = 30000.0;  // the motion, in pixels, of a point that was behind the last camera
const TAGS = 1023u;  // the number of instance tags; 0 is the sky's

// The vector from a world-space point that moves rigidly with a transform to where it was in the last frame.
fn rigid_offset(position: vec3f, transform_index: u32) -> vec3f {
    let now = pose_matrix(transform_index);
    let cofactors = mat3x3f(cross(now[1], now[2]), cross(now[2], now[0]), cross(now[0], now[1]));
    let volume = dot(now[0], cofactors[0]);
    let local = vec4f((position - now[3]) * cofactors / select(volume, 1.0, volume == 0.0), 1.0);
    let row = 3u * transform_index;
    return local * mat3x4f(last_pose[row], last_pose[row + 1u], last_pose[row + 2u]) - now * local;
}

// The same for a deforming surface, whose triangle has to be found again.
fn deformed_offset(texel: vec2u, triangle_id: u32) -> vec3f {
    let hit = hit_at(texel, triangle_id);
    let corners = hit.indices;
    let now = mat3x3f(point_of(corners[0]), point_of(corners[1]), point_of(corners[2])) * hit.weights;
    let then = mat3x3f(last_point_of(corners[0]), last_point_of(corners[1]), last_point_of(corners[2])) * hit.weights;
    let row = 3u * hit.instance.transform_index;
    let last_rows = mat3x4f(last_pose[row], last_pose[row + 1u], last_pose[row + 2u]);
    let placed_now = pose_matrix(hit.instance.transform_index) * vec4f(vec4f(now, 1.0) * hit.instance.rows, 1.0);
    return vec4f(vec4f(then, 1.0) * hit.instance.rows, 1.0) * last_rows - placed_now;
}

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_velocity_out();
    if any(id.xy >= size) { return; }
    let triangle_id = textureLoad(ids, id.xy, 0).r;
    let metres = select(1.0, textureLoad(depth, id.xy, 0).r, triangle_id != 0u);
    var from_last_camera = world_direction(u.camera, point_at(u.camera, id.xy, size, metres));
    var tag = 0u;
    if triangle_id != 0u {  // only the camera's rotation moves the sky
        let index = instance_index(triangle_id);
        tag = index % TAGS + 1u;
        from_last_camera += u.camera.position - u.last_camera.position;
        if DEFORMS && (instances[index].flags & DEFORMED) != 0u {
            from_last_camera += deformed_offset(id.xy, triangle_id);
        } else if instances[index].transform_index != 0u {
            from_last_camera += rigid_offset(u.last_camera.position + from_last_camera, instances[index].transform_index);
        }
    }
    let then = view_direction(u.last_camera, from_last_camera);
    let moved = u.motion_order.sign * (sample_position(id.xy) - position_of(u.last_camera, then, size));
    let further = select(0.0, u.motion_order.sign * (-then.z / metres - 1.0), triangle_id != 0u);
    let responsive = triangle_id != 0u && is_responsive(id.xy, triangle_id);
    textureStore(velocity_out, id.xy, within_half(vec4f(select(vec2f(OFF_SCREEN), moved, then.z < 0.0), further, f32(tag) + 0.5 * f32(responsive))));
}
