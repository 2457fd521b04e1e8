// Projector flicker: scales the whole picture by smooth noise over time.
#import lib/noise
#import lib/ties

fn flicker(color: vec3f, pixel: Pixel, params: FlickerParams) -> vec3f {
    return color * (1.0 + params.amount * wander(params.frame, u32(tolerant_round(60.0 / params.rate)), params.seed + 11u).x);
}
