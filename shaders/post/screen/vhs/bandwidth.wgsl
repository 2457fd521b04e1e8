// Filters luma and chroma along each line. app/passes/post/screen/video_filters.py designs the taps.
#import post/screen/vhs/raster

fn value_at(pixel: Pixel) -> vec4f {
    let luma_mix = vec4f(1.0, 0.0, u.params.ringing, u.params.smear);
    var sum = vec3f(0.0);
    for (var index = 0; index < u.taps.count; index++) {
        let weights = u.taps.weights[index];
        sum += vec3f(dot(weights, luma_mix), weights.yy) * sample_beside(source, pixel, -u.taps.first - index, 0);
    }
    return vec4f(sum, 1.0);
}
