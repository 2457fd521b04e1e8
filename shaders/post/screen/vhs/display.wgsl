// The last stage: shows the fields, and converts to R'G'B'. The result holds the coefficients of a cubic B-spline,
// which passes through the samples of each line and blends the lines a little, as a picture tube's spot does.
#import post/screen/vhs/raster

// The inverse of the B-spline's own filter is a series in powers of √3 - 2.
const SPLINE_POLE = -0.2679492;

fn spline_coefficient(pixel: Pixel, down: i32) -> vec3f {
    var sum = vec4f(sample_beside(source, pixel, 0, down), 1.0);
    var weight = 1.0;
    for (var across = 1; across <= 3; across++) {
        weight *= SPLINE_POLE;
        let pair = sample_beside(source, pixel, -across, down) + sample_beside(source, pixel, across, down);
        sum += weight * vec4f(pair, 2.0);
    }
    var yuv = sum.xyz / sum.w;
    if IS_PAL && IS_COMPOSITE && rows_per_line(pixel) > 0.5 {
        // A PAL decoder's delay line averages chroma with that of the field's line before.
        yuv = vec3f(yuv.x, 0.5 * (yuv.yz + sample_beside(source, pixel, 0, down - 2).yz));
    }
    return yuv;
}

fn value_at(pixel: Pixel) -> vec4f {
    // With one field, each line of the other is the mean of its neighbours. A paused deck keeps to the same field.
    let parity = select(present_field() % 2u, 0u, tape_speed() == 0.0);
    if shows_one_field() && pixel.texel.y % 2u != parity && rows_per_line(pixel) > 0.5 {
        return vec4f(rgb_from_yuv(0.5 * (spline_coefficient(pixel, -1) + spline_coefficient(pixel, 1))), 1.0);
    }
    return vec4f(rgb_from_yuv(spline_coefficient(pixel, 0)), 1.0);
}
