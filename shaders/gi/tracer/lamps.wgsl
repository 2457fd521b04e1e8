// The path tracer's lights, which Python has placed. lighting/posed_lamps replaces this module in real time.

fn lamp_in_world(index: u32) -> Lamp {
    return lamps[index];
}
