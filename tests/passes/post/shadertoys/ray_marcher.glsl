// A sphere over a chequered floor, in the manner of most 3D Shadertoys.
#define MAX_STEPS 64
#define ZERO (min(iFrame, 0))
#define ROT(a) mat2(cos(a + vec4(0, 11, 33, 0)))
#ifdef GL_ES
precision highp float;
#endif

struct Hit { float d; int material; };
const vec3 SUN = normalize(vec3(.6, .7, -.4));

float repeat(inout float x, float size) {
    float cell = floor(x / size + .5);
    x -= cell * size;
    return cell;
}

Hit nearer(Hit a, Hit b) { if (a.d < b.d) return a; else return b; }

Hit map(in vec3 p) {
    vec3 q = p;
    repeat(q.x, 100.);
    q.xz *= ROT(iTime);
    return nearer(Hit(length(q) - 1., 1), Hit(p.y + 1., 2));
}

vec3 normalAt(vec3 p) {
    vec3 n = vec3(0);
    for (int i = ZERO; i < 4; i++) {
        vec3 e = .5773 * (2. * vec3(((i + 3) >> 1) & 1, (i >> 1) & 1, i & 1) - 1.);
        n += e * map(p + .001 * e).d;
    }
    return normalize(n);
}

void mainImage( out vec4 fragColor, in vec2 fragCoord )
{
    vec2 uv = (2. * fragCoord - iResolution.xy) / iResolution.y;
    vec3 ro = vec3(0, 0, -3), rd = normalize(vec3(uv, 2)), col = vec3(0, 0, 1);
    float t = 0.;
    Hit hit;
    for (int i = 0; i < MAX_STEPS && t < 20.; ++i) {
        hit = map(ro + t * rd);
        if (abs(hit.d) < 1e-3) break;
        t += hit.d;
    }
    vec3 p = ro + t * rd;
    vec2 blur = fwidth(p.xz);
    if (hit.d < .01) {
        float light = .3 + .7 * clamp(dot(normalAt(p), SUN), 0., 1.);
        float check = mix(mod(floor(p.x) + floor(p.z), 2.), .5, min(blur.y, 1.));
        col = light * (hit.material == 1 ? vec3(1, 0, 0) : vec3(0, .5 + .5 * check, 0));
    }
    fragColor = vec4(pow(col, vec3(.4545)), t);  /* the distance in alpha, for a later pass */
}
