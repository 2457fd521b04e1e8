// Stores the result of `ambient_at`, for neighbouring pixels to share. A provider whose `ProbesInfo` asks for fewer
// lookups than pixels, and whose `Ambient` has further members, implements this. By default only `diffuse` is stored.
#import lib/packing
#import interfaces/probes

// Packs the indirect light into two words and the low half of a third.
fn packed_ambient(ambient: Ambient) -> vec3u {
    return vec3u(pack_rgb9e5(ambient.diffuse * u.exposure.scale), 0u, 0u);
}

// Unpacks the indirect light for a nearby `position`. The high half of the third word is to be ignored.
fn unpacked_ambient(words: vec3u, position: vec3f) -> Ambient {
    var ambient = Ambient();
    ambient.diffuse = unpack_rgb9e5(words.x) / u.exposure.scale;
    return ambient;
}
