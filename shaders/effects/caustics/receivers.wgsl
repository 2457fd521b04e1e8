// The surfaces that photons land on. Each texel of `receivers` has two, so that light can be bent into a shadow.
#import effects/caustics/space

const RECEIVERS = 2;

// A receiver around one texel, taken as a plane.
struct Receiver {
    center: vec3f,  // in map space; its depth is NO_SURFACE if there is none
    slope: vec2f,  // the gradient of its depth
}

fn receiver_at(texel: vec2i, layer: i32) -> Receiver {
    let both = textureLoad(receivers, clamp(texel, vec2i(0), vec2i(CAUSTIC_SIDE - 1)), 0);
    let words = select(both.xy, both.zw, layer == 1);
    return Receiver(vec3f(vec2f(texel) + 0.5, bitcast<f32>(words.x)), unpack2x16float(words.y));
}

// How far a point lies beyond a receiver's plane, in depth.
fn beyond_receiver(receiver: Receiver, point: vec3f) -> f32 {
    return point.z - receiver.center.z - dot(receiver.slope, point.xy - receiver.center.xy);
}

// The layer of the receiver at a texel that a point lies on, give or take `slack` texels; or -1 if there is none.
fn receiver_under(texel: vec2i, point: vec3f, slack: f32) -> i32 {
    var found = -1;
    var least = f32(NO_SURFACE);
    for (var layer = 0; layer < RECEIVERS; layer++) {
        let receiver = receiver_at(texel, layer);
        let miss = abs(beyond_receiver(receiver, point));
        if miss < min(least, slack + receiver_tolerance(receiver.slope)) {
            found = layer;
            least = miss;
        }
    }
    return found;
}
