// Where a surface looks up its shadows, which for a translucent one depends on the side that the light is on.
#import interfaces/extra_layers

// The point at which a shadow is looked up, and the geometric normal there.
struct Receiver {
    position: vec3f,
    face: vec3f,
}

// Where to look up the shadow of a light in the direction `l`, for a `Surface` with this `thickness`. For a light behind a
// translucent surface that is beyond its far side, so that it does not shadow itself. The distance is doubled, as a
// material's thickness is often only a mean.
fn shadow_receiver(thickness: f32, position: vec3f, face: vec3f, l: vec3f) -> Receiver {
    let cosine = -dot(face, l);
    if !HAS_DIFFUSE_TRANSMISSION || thickness == 0.0 || cosine <= 0.0 { return Receiver(position, face); }
    return Receiver(position + l * (2.0 * thickness / max(cosine, 0.33)), -face);
}
