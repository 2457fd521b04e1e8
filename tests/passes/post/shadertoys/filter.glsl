// A Sobel filter on the left, and a box blur through a sampler argument on the right.
#define R iResolution.xy
#define LUMA(x, y) dot(texelFetch(iChannel0, ivec2(fragCoord) + ivec2(x, y), 0).rgb, \
    vec3(.299, .587, .114))

vec4 blur(sampler2D image, vec2 uv) {
    vec4 buffer = vec4(0);
    for (float x = -1.; x <= 1.; x++)
        for (float y = -1.; y <= 1.; y++)
            buffer += texture(image, uv + vec2(x, y) / vec2(textureSize(image, 0)));
    return buffer / 9.;
}

float side(float x) {
    if (x < .5) return 0.;
    if (x >= .5) return 1.;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float whole, part = modf(fragCoord.x / iChannelResolution[0].x, whole);
    float up = LUMA(-1, 1) + 2. * LUMA(0, 1) + LUMA(1, 1) - LUMA(-1, -1) - 2. * LUMA(0, -1) - LUMA(1, -1);
    fragColor = mix(vec4(.5 + up / 8.), blur(iChannel0, fragCoord / R), side(part));
    fragColor.rgb *= vec3(fragCoord.y > 0.);
}
