// Conway's Game of Life as a Shadertoy buffer, with its state in alpha. It starts with a glider.
#define iChannel0 previous
#define CELL(p) texelFetch(iChannel0, ivec2(p), 0).a

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    ivec2 at = ivec2(fragCoord);
    bool alive = at == ivec2(2, 1) || at == ivec2(3, 2) || (at.y == 3 && at.x >= 1 && at.x <= 3);
    if (iFrame > 0) {
        int around = -int(CELL(at));
        for (int i = 0; i < 9; i++) around += int(CELL(at + ivec2(i % 3, i / 3) - 1));
        alive = around == 3 || around == 2 && CELL(at) > .5;
    }
    fragColor = vec4(alive);
}
