// A 3x3 matrix and an offset, on linear light. The node has already adjusted the rows for `keep_grey`.

fn channel_mixer(color: vec3f, pixel: Pixel, params: ChannelMixerParams) -> vec3f {
    return color * mat3x3f(params.red, params.green, params.blue) + params.offset;
}
