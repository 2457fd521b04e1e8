// Chooses each cell's ray from a few directions of its lobe, in proportion to the light that the probes expect along
// them: resampled importance sampling (RIS; Talbot et al. 2005). A ray is its origin and its octahedral direction, whose
// lowest bit says that there is a ray, and whose next that its surface is rough.
#import gi/traced/cells
#import interfaces/probes
#import rays/start

const BIAS = 0.1;  // in pixels
const EXPECTED_BLUR = 0.25;  // the roughness at which the probes are asked, as they know a window's place only roughly
const LEAST_EXPECTED = 0.5;  // the share of the mean light that is expected from everywhere, which bounds a ray's weight
const SECOND_LOBE_CLAIM = 2.0;  // a specular lobe reflects little, but all of it may come from a few directions
const ROUGH_FROM = 0.3;

// Three random numbers that are blue noise over the cells, and follow Roberts's R3 sequence over the frames.
fn cell_randoms(cell: vec2u) -> vec3f {
    let side = size_of_blue_noise();
    let shifted = array(cell % side, (cell + vec2u(23u, 41u)) % side, (cell.yx + vec2u(47u, 13u)) % side);
    let first = vec3f(textureLoad(blue_noise, shifted[0], 0).r, textureLoad(blue_noise, shifted[1], 0).r, textureLoad(blue_noise, shifted[2], 0).r);
    return fract(first + f32(u.temporal.index % 1024u) * vec3f(0.8191725, 0.6710436, 0.5497005));
}

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_rays_out()) { return; }
    let texel = texel_of_cell(id.xy);
    let here = guide_at(texel);
    var ray = vec4u();
    var weights = vec2f(0.0);
    if here.metres < EMPTY_DEPTH {
        let start = ray_start(texel, size_of_depth(), here.metres, BIAS);
        let v = -normalize(ray_through(u.camera, sample_position(texel), size_of_depth()).step);
        let n = world_direction(u.camera, here.normal);
        let ambient = ambient_at(u.camera.origin + start.position, n, world_direction(u.camera, v), n);
        let least = LEAST_EXPECTED * luma_of(ambient.diffuse) + 1e-9;
        // A lobe that is sharper than the probes gains nothing from them.
        let count = max(u32(f32(u.params.candidates) * saturate(2.5 * here.roughness - 0.25)), 1u);
        let randoms = cell_randoms(id.xy);
        var choice = randoms.z;
        var chosen = Candidate(n, vec2f(0.0));  // with its weights over its claim to be chosen
        var sums = vec3f(1e-20);  // of the weights in each lobe, and of the claims
        for (var index = 0u; index < count; index++) {
            let spread = vec2f((f32(index) + randoms.x) / f32(count), fract(randoms.y + 0.618034 * f32(index)));
            let sampled = lobe_sample(texel, here, v, spread);
            let l = world_direction(u.camera, sampled.l - 2.0 * min(dot(sampled.l, here.face), 0.0) * here.face);
            let claim = (sampled.weights.x + SECOND_LOBE_CLAIM * sampled.weights.y) * (1.0 + luma_of(ambient_reflection(ambient, l, EXPECTED_BLUR)) / least);
            sums += vec3f(sampled.weights, claim);
            // One random number serves every candidate, as what is left of it is stretched back over 0 to 1.
            let share = min(claim / sums.z, 1.0);
            if choice < share { chosen = Candidate(l, sampled.weights / claim); }
            choice = min(select((choice - share) / max(1.0 - share, 1e-9), choice / share, choice < share), 0.999999);
        }
        weights = min(chosen.weights / sums.xy * sums.z, vec2f(60000.0));
        let direction = (pack2x16snorm(oct_encode(chosen.l)) & ~3u) | select(1u, 3u, here.roughness > ROUGH_FROM);
        ray = vec4u(bitcast<vec3u>(start.position + start.lift * world_direction(u.camera, here.face)), direction);
    }
    textureStore(rays_out, id.xy, ray);
    textureStore(guide_out, id.xy, packed_guide(here, weights));
}
