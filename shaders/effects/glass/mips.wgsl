// Builds the picture's mip pyramid in one pass, for blurred refraction through rough glass. It holds the means over
// cells of 2 to 64 pixels a side, in the layout of effects/glass/mip_layout.
#import lib/pixel
#import effects/glass/mip_layout

var<workgroup> means: array<array<vec4f, WORKGROUP>, WORKGROUP>;

fn store(level: u32, cell: vec2u, mean: vec4f) {
    textureStore(result, mip_texel(size_of_result(), level, cell), mean);
}

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let last = vec2f(size_of_color()) - 0.5;
    var mean = vec4f(0.0);
    for (var quarter = 0u; quarter < 4u; quarter++) {
        let cell = 2u * id.xy + vec2u(quarter % 2u, quarter / 2u);
        let uv = min(vec2f(2u * cell + 1u), last) / vec2f(textureDimensions(color));
        let fine = finite(textureSampleLevel(color, linear_clamp, uv, 0.0));
        store(1u, cell, fine);
        mean += 0.25 * fine;
    }
    store(2u, id.xy, mean);
    means[local.y][local.x] = mean;
    for (var level = 3u; level <= COARSEST_LEVEL; level++) {
        workgroupBarrier();
        let apart = 1u << (level - 3u);
        if all(local.xy % (2u * apart) == vec2u(0u)) {
            let below = means[local.y + apart][local.x] + means[local.y + apart][local.x + apart];
            mean = 0.25 * (mean + means[local.y][local.x + apart] + below);
            means[local.y][local.x] = mean;
            store(level, id.xy / (2u * apart), mean);
        }
    }
}
