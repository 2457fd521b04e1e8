// The lights that a bake traces at once, in `u.daylights`, as `Daylights` in app/offline/probe_tracing.py describes them.

fn sun_lux(index: u32) -> vec3f {
    return u.daylights.measures[3u * index + 1u].rgb;
}

fn strength_of_sky(index: u32) -> vec3f {
    return u.daylights.measures[3u * index + 2u].rgb;
}
