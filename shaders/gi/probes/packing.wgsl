// Implements interfaces/probes_packing for gi/probes/lookup. Light is stored exposed, which keeps it in RGB9E5's range.
#import lib/packing
#import interfaces/probes

fn packed_ambient(ambient: Ambient) -> vec3u {
    let sky = pack2x16unorm(vec2f(ambient.along.a, 0.0));
    return vec3u(pack_rgb9e5(ambient.diffuse * u.exposure.scale), pack_rgb9e5(ambient.along.rgb * u.exposure.scale), sky);
}

fn unpacked_ambient(words: vec3u, position: vec3f) -> Ambient {
    let scale = 1.0 / u.exposure.scale;
    return Ambient(scale * unpack_rgb9e5(words.x), vec4f(scale * unpack_rgb9e5(words.y), unpack2x16unorm(words.z).x), position);
}
