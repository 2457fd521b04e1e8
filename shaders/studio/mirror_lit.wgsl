// Lights the G-buffer that was drawn from `u.mirror`, the camera's image in the ground. Alpha is its coverage.
// Python generates `glass_clarity()`: the transmission, and the transmittance of the volume, or 0 for all but glass.
#import lib/color
#import lib/pixel
#import lighting/shading
#import studio/ground

const BRIGHTEST = 4.0;  // a brighter glint would scatter into sparkles under the few taps of the blur

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = size_of_result();
    if any(id.xy >= size) { return; }
    let metres = textureLoad(depth, id.xy, 0).r;
    let ray = world_ray(u.mirror, vec2f(id.xy) + 0.5, size);
    let position = ray.origin + metres * ray.step;
    let height = (position.y - u.ground.center.y) / u.ground.radius;
    if metres >= EMPTY_DEPTH || height < -0.001 {
        textureStore(result, id.xy, vec4f(0.0));
        return;
    }
    let properties = textureLoad(surface, id.xy, 0);
    var color = base_color_at(id.xy);
    let clear = glass_clarity().x * (1.0 - properties.b);
    let coverage = 1.0 - clear * glass_clarity().y * luma_of(color);
    if properties.a > 0.0 {
        let v = -normalize(ray.step);
        let n = world_direction(u.mirror, unit_or(textureLoad(normal, id.xy, 0).xyz, vec3f(0.0, 0.0, 1.0)));
        let face = world_direction(u.mirror, textureLoad(face_normal, id.xy, 0).xyz);
        // This picture has no ambient occlusion. What it mostly lacks is the shadow that low undersides look down on.
        let open = vec2f(properties.r, mix(1.0, saturate(0.25 + 1.5 * height), saturate(0.5 - 0.5 * n.y)));
        let at = viewed(core_surface(color * (1.0 - clear * (1.0 - properties.b)), properties.b, properties.g, n), v, u.shading.multiple_scattering != 0u);
        let incoming = incoming_light(ambient_on(u.camera.origin + position, n, v, properties.g), n, v, properties.g, open);
        let sunlit = sun_reaching(position + 0.01 * u.ground.radius * face);
        let point = view_direction(u.camera, position - u.camera.position);
        let direct = direct_light(at, sunlit, point, position, view_direction(u.camera, face));
        color = u.exposure.scale * (indirect_light(at, incoming).color + direct);
        color = color / max(largest_of(color) / BRIGHTEST, 1.0) + u.exposure.scale * emission_at(id.xy);
    }
    textureStore(result, id.xy, within_half(finite(vec4f(color, coverage))));
}
