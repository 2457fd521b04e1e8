// Lets a path end early, for its caller to add the rest of its light. By default none does.

// Whether a path ends at a surface, once its direct light is counted. It has come `metres` from the last, and
// `throughput` is its weight so far.
fn ends_at(at: Viewed, position: vec3f, throughput: vec3f, metres: f32) -> bool {
    return false;
}
