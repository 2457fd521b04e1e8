// The depth-peeled layers of glass that the sun sees, as effects/caustics/pack_shell writes them. Each texel has LAYERS
// entries, the nearest first, in two buffers: `shells` holds a packed `Shell`, and `shell_normals` the outward normals of
// its front and its back in map space, octahedrally encoded.
#import effects/caustics/space
#import effects/glass/pane

struct Shell {
    front: f32,  // the depth in map space, or NO_SURFACE
    back: f32,  // the same as `front` where the mesh has no back face
    color: vec3f,  // what each face lets through, before Fresnel reflection
    clarity: f32,  // the share that the front transmits rather than scatters
    roughness: f32,
    alpha: f32,
    material: u32,
}

fn packed_shell(shell: Shell) -> vec4u {
    let finish = pack4x8unorm(vec4f(shell.roughness, shell.alpha, 0.0, 0.0)) | ((arrayLength(&materials) - shell.material) << 16u);
    return vec4u(bitcast<u32>(shell.front), bitcast<u32>(shell.back), finish, pack4x8unorm(vec4f(sqrt(shell.color), shell.clarity)));
}

// One layer at a texel. Outside the map it is empty.
fn shell_at(texel: vec2i, layer: i32) -> Shell {
    if !is_in_map(texel) { return Shell(NO_SURFACE, NO_SURFACE, vec3f(0.0), 0.0, 0.0, 0.0, 0u); }
    let words = shells[map_index(texel) * LAYERS + layer];
    let finish = unpack4x8unorm(words.z);
    let color = unpack4x8unorm(words.w);
    return Shell(bitcast<f32>(words.x), bitcast<f32>(words.y), color.rgb * color.rgb, color.a, finish.x, finish.y, arrayLength(&materials) - (words.z >> 16u));
}

// The outward normal of a layer's front or back, at a texel where the layer is not empty.
fn shell_normal(texel: vec2i, layer: i32, is_back: bool) -> vec3f {
    let words = shell_normals[map_index(texel) * LAYERS + layer];
    return oct_decode(unpack2x16snorm(select(words.x, words.y, is_back)));
}
