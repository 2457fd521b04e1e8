#version 300 es
// Fractional Brownian motion (fBm) of value noise, with an integer hash so that NumPy can repeat it — exactly.
uniform float iTime;
uniform vec3 iResolution;

const mat2 TURN = mat2(1.6, 1.2, -1.2, 1.6);
const float GAINS[4] = float[](.5, .25, .125, .0625);

float hash(vec2 cell) {
    uvec2 q = uvec2(ivec2(cell) + 1000);
    return float((q.x * 1597334673U ^ q.y * 3812015801U) * 1597334673U >> 8) / 16777216.0;
}

float noise(vec2 p) {
    vec2 i = floor(p), f = fract(p), e = vec2(0, 1);
    f *= f * (3. - 2. * f);
    return mix(mix(hash(i), hash(i + e.yx), f.x), mix(hash(i + e), hash(i + 1.), f.x), f.y);
}

void mainImage(out vec4 O, vec2 U) {
    O *= 0.;
    U = 3. * U / iResolution.y + iTime;
    for (int i = 0; i < GAINS.length(); i++, U = TURN * U) O += GAINS[i] * noise(U);
}
