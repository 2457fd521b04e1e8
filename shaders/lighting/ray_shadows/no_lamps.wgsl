// The lights that a pixel casts rays to, where there are none. lighting/ray_shadows/lamps replaces this.
#import lighting/ray_shadows/sources

fn choose_lamps(point: vec3f, position: vec3f, face: vec3f, is_two_sided: bool) -> u32 {
    return 0u;
}

fn chosen_lamp(slot: u32) -> u32 {
    return 0u;
}

fn lamp_source(index: u32, position: vec3f) -> Source {
    return Source();
}
