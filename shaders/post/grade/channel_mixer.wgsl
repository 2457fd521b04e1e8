// A 3x3 matrix and an offset, on linear light.

fn channel_mixer(color: vec3f, pixel: Pixel, params: ChannelMixerParams) -> vec3f {
    let rows = mat3x3f(params.red, params.green, params.blue);
    let lacking = select(vec3f(0.0), 1.0 - vec3f(1.0) * rows, params.keep_grey != 0u);
    return color * rows + color * lacking + params.offset;
}
