// The share of the sky's light that arrives along a ray that hits no triangle. It is all, unless Python replaces this
// module for a ground on which the scene casts a shadow.
fn escaping_share(origin: vec3f, direction: vec3f) -> f32 {
    return 1.0;
}
