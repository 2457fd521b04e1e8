// What a shader node with history can call besides reading `previous`. Users leave out the suffix.

fn frames_since_cut_for_shader() -> u32 {
    return u.feedback.step;
}

fn seconds_since_previous_for_shader() -> f32 {
    return u.feedback.elapsed;
}
