// The specular half of gi/probes/lookup: parallax-corrected reflections from each volume's reflection probe, or "cube",
// and from the sky as far as the irradiance probes see it. It reads the same names as gi/probes/lookup,
// and PARALLAX_STEPS.

const MATT_FROM = 0.5;  // from this roughness to MATT_AT, the irradiance probes take over from the cubes
const MATT_AT = 0.8;
// A point may see this many times less light, or sky, than its cube before its reflection dims. Both values are fitted
// to a path-traced reference of the built-in room.
const LIGHT_SLACK = 1.6;
const SKY_SLACK = 1.2;

// Parallax correction: the octahedral direction in which the cube sees the end of a reflected ray. `offset` leads from
// the cube to the ray's origin. Each step intersects the ray with a sphere of the distance last looked up.
fn cube_facing(cube: u32, offset: vec3f, lobe: vec3f) -> vec2f {
    var across = oct_encode(lobe);
    let ahead = dot(offset, lobe);
    for (var step = 0u; step < PARALLAX_STEPS; step++) {
        let radius = probe_volumes[0].steps.x * atlas_at(vec2u(DISTANCES_LEFT + cube * CUBE_SIDE, 0u), CUBE_SIDE, across).a;
        let travelled = sqrt(max(ahead * ahead + radius * radius - dot(offset, offset), 0.0)) - ahead;
        across = oct_encode(offset + lobe * max(travelled, 0.25 * radius));
    }
    return across;
}

// One cube's reflection without the sky, and in alpha the share that the sky should fill.
fn cube_reflection(cube: u32, ambient: Ambient, lobe: vec3f, roughness: f32) -> vec4f {
    let probe = probe_volumes[cube].cube_probe;
    let across = cube_facing(cube, ambient.position - probe_places[probe].xyz, lobe);
    let level = min(roughness * f32(CUBE_LEVELS), f32(CUBE_LEVELS) - 1.001);
    let sharper = level_span(u32(level));
    let rougher = level_span(u32(level) + 1u);
    let seen = mix(
        atlas_at(vec2u(cube * CUBE_WIDTH + sharper.x, 0u), sharper.y, across),
        atlas_at(vec2u(cube * CUBE_WIDTH + rougher.x, 0u), rougher.y, across),
        fract(level),
    );
    // The cube was captured elsewhere, so it is scaled by the ratio of the irradiance here to that at the cube.
    let there = probe_facing(probe, oct_encode(lobe));
    let here = ambient.along;
    let scale = u.probing.strength / STORED;
    let open = saturate(LIGHT_SLACK * dot(here.rgb, vec3f(1.0)) / max(scale * dot(there.rgb, vec3f(1.0)), 1e-9));
    let more_sky = saturate((here.a - there.a) / max(1.0 - there.a, 0.1));
    let sky = mix(seen.a * saturate(SKY_SLACK * here.a / max(there.a, 0.01)), 1.0, more_sky);
    let nearby = scale * seen.rgb * mix(1.0, open, u.probing.reflection_occlusion);
    return vec4f((1.0 - sky) * (nearby + 0.02 * seen.a * here.rgb) / (1.0 - 0.98 * seen.a), sky);
}

// Blends the cubes of the volumes that hold the point, the irradiance for rough lobes, and the sky.
fn ambient_reflection(ambient: Ambient, lobe: vec3f, roughness: f32) -> vec3f {
    let matt = smoothstep(MATT_FROM, MATT_AT, roughness);
    var sum = vec4f(matt * ambient.along.rgb, 0.0);
    var open = 1.0 - matt;
    var left = VOLUMES;
    while left > 0u && open > 0.0 {
        var share = 0.0;
        while left > 0u && share == 0.0 {
            left--;
            share = open * volume_share(probe_volumes[left], ambient.position);
        }
        sum += share * cube_reflection(left, ambient, lobe, roughness);
        open -= share;
    }
    if sum.a + open <= 0.0 { return sum.rgb; }
    return sum.rgb + (sum.a + open) * sky_reflection(lobe, roughness);
}
