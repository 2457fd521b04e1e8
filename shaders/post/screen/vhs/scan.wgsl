// The first stage: the picture as a receiver gets it, in Y'UV. Its alpha is 1, which tells it from the empty history
// that follows a cut.
#import lib/color
#import post/reading
#import post/screen/vhs/raster

const GHOST_DELAY = 1.6;  // µs

// Video has no alpha, so what is transparent takes the mean colour of what is not, and nothing hidden bleeds out.
fn signal_of(scanned: vec4f) -> vec3f {
    var color = scanned;
    if ALPHA != ALPHA_OPAQUE {
        let count = textureDimensions(mean).x;
        var sum = vec4f(0.0);
        for (var index = 0u; index < count; index++) {
            let part = textureLoad(mean, vec2u(index, 0u), 0);
            sum += alpha_weight(part.a) * vec4f(part.rgb, 1.0);
        }
        let seen = smoothstep(0.0, 0.01, alpha_weight(color.a) / sum.a * f32(count));
        color = seen * color + (1.0 - seen) * sum / sum.a;
    }
    return yuv_from_rgb(srgb_from_linear(color.rgb));
}

fn value_at(pixel: Pixel) -> vec4f {
    let ghost = signal_of(read_at(source, pixel.uv - vec2f(widths_from(GHOST_DELAY, pixel), 0.0)));
    var signal = mix(signal_of(textureLoad(source, pixel.texel, 0)), ghost, u.params.ghost / (1.0 + u.params.ghost));
    if !HAS_TAPE {
        let key = hash(pixel.texel.y + frame_key(field_of(line_of(pixel)), u.params.seed));
        let strength = vec3f(0.04 * u.params.luma_noise, vec2f(0.06 * u.params.chroma_noise));
        signal += strength * rows_per_line(pixel) * white_noise(key + pixel.texel.x);
    }
    let held = earlier_at(pixel.texel);
    return select(vec4f(signal, 1.0), held, tape_speed() == 0.0 && held.a > 0.0);
}
