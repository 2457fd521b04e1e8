// Applies the matrix of a chromatic adaptation, whose rows the node derives from its temperature and tint.

fn white_balance(color: vec3f, pixel: Pixel, params: WhiteBalanceParams) -> vec3f {
    return color * mat3x3f(params.red, params.green, params.blue);
}
