// What the lit pass finds at its probes port when there is no bake.
#import light/daylight

struct Ambient {
    diffuse: vec3f,
    share: f32,
}

fn ambient_at(position: vec3f, n: vec3f, lobe: vec3f) -> Ambient {
    let share = sky_share_at(position);
    return Ambient(share * sky_diffuse(n), share);
}

fn ambient_reflection(ambient: Ambient, lobe: vec3f, roughness: f32) -> vec3f {
    return ambient.share * sky_reflection(lobe, roughness);
}

fn probe_seen(origin: vec3f, direction: vec3f, reach: f32) -> vec4f {
    return vec4f();
}
