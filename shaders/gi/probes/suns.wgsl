// Stands in for gi/tracer/suns in a bake, and keeps each hour's sunlight apart. Python defines HOURS.
#import gi/probes/daylights

const SUNS = HOURS;

var<private> sunlight: array<vec3f, (HOURS + 3u) / 4u * 4u>;

fn has_sun() -> bool {
    return u.daylights.suns > 0u;
}

fn sun_disc(index: u32) -> vec4f {
    return select(vec4f(0.0, 1.0, 0.0, -1.0), u.daylights.measures[3u * index], index < u.daylights.suns && sun_lux(index).r > 0.0);
}

fn count_sunlight(index: u32, light: vec3f) {
    sunlight[index] += light;
}
