// What shadow rays aim at: a disc that faces the surface, or an area light's rectangle.
#import lib/vectors

struct Source {
    offset: vec3f,  // from the surface to its middle; a unit vector if it is infinitely far
    axes: mat2x3f,  // half its width and its height
    is_round: bool,
    is_far: bool,
}

// A disc, whose `radius` is in the units of `offset`.
fn round_source(offset: vec3f, radius: f32, is_far: bool) -> Source {
    let frame = frame_around(unit_or(offset, vec3f(0.0, 1.0, 0.0)));
    return Source(offset, mat2x3f(radius * frame[0], radius * frame[1]), true, is_far);
}

// Whether any light of a source can fall on the front of a surface with the normal `face`.
fn is_above(source: Source, face: vec3f) -> bool {
    return dot(source.offset, face) + select(dot(abs(face * source.axes), vec2f(1.0)), 0.0, source.is_round) > 0.0;
}

// The offset of a uniform point on a source, scaled by `size` about its middle, for two `randoms` from 0 to 1.
fn point_on_source(source: Source, randoms: vec2f, size: f32) -> vec3f {
    let on_disc = sqrt(randoms.x) * vec2f(cos(2.0 * PI * randoms.y), sin(2.0 * PI * randoms.y));
    return source.offset + source.axes * (size * select(2.0 * randoms - 1.0, on_disc, source.is_round));
}
