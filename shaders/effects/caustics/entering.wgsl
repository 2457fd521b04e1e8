// Finds the sunlight that arrives at the glass in each texel of the map, by asking the shadow port.
#import effects/caustics/shell
#import interfaces/shadow
#import interfaces/sun_transmittance

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !is_in_map(vec2i(id.xy)) { return; }
    let front = shell_at(vec2i(id.xy), 0).front;
    var light = vec3f(0.0);
    if front < NO_SURFACE {
        let position = out_of_map(vec3f(vec2f(id.xy) + 0.5, front - 1.0));
        // The tint of thin panes is taken well before the volume, as it may include that volume's own.
        light = sun_reaching(position) * sun_tint(position + u.fit.clearance * u.caustic_view.back);
    }
    textureStore(entering, id.xy, vec4f(light, 1.0));
}
