// Oklab (Ottosson 2020), a perceptual colour space: lightness from 0 to 1, then the green-red and blue-yellow axes.

fn oklab_from_linear(color: vec3f) -> vec3f {
    let cones = color * mat3x3f(
        0.4122214708, 0.5363325363, 0.0514459929,
        0.2119034982, 0.6806995451, 0.1073969566,
        0.0883024619, 0.2817188376, 0.6299787005,
    );
    return (sign(cones) * pow(max(abs(cones), vec3f(1e-20)), vec3f(1.0 / 3.0))) * mat3x3f(
        0.2104542553, 0.7936177850, -0.0040720468,
        1.9779984951, -2.4285922050, 0.4505937099,
        0.0259040371, 0.7827717662, -0.8086757660,
    );
}

fn linear_from_oklab(lab: vec3f) -> vec3f {
    let roots = lab * mat3x3f(
        1.0, 0.3963377774, 0.2158037573,
        1.0, -0.1055613458, -0.0638541728,
        1.0, -0.0894841775, -1.2914855480,
    );
    return (roots * roots * roots) * mat3x3f(
        4.0767416621, -3.3077115913, 0.2309699292,
        -1.2684380046, 2.6097574011, -0.3413193965,
        -0.0041960863, -0.7034186147, 1.7076147010,
    );
}
