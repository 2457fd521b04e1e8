// The packed G-buffer of one layer of glass, which effects/glass/surfaces writes. Its textures are:
// `ids`: the front face's triangle id. Where it is 0 there is no glass, and the other textures are undefined.
// `fronts`: the front face's material and normal, as a packed `Pane`.
// `backs`: the back face's outward normal, octahedrally encoded. For a volume with no back face, it has the bits of the
// thickness in metres that its material gives. It is undefined for a thin wall.
// `reached`: the reversed Z of the front and of the back, which are equal if there is no back.
#import lib/vectors

// The front face of a layer of glass at one pixel.
struct Pane {
    color: vec3f,
    transmission: f32,
    normal: vec3f,  // in view space, toward the viewer
    roughness: f32,
    metallic: f32,
    material: u32,
    glow: vec3f,  // the texel of the emissive map
    alpha: f32,
}

// Packs a pane into four words. Glass comes last in `materials`, so its index, counted from the end, fits in 16 bits.
fn packed_pane(pane: Pane) -> vec4u {
    return vec4u(
        pack4x8unorm(vec4f(sqrt(pane.color), pane.transmission)),
        pack2x16snorm(oct_encode(pane.normal)),
        pack4x8unorm(vec4f(pane.roughness, pane.metallic, 0.0, 0.0)) | ((arrayLength(&materials) - pane.material) << 16u),
        pack4x8unorm(vec4f(sqrt(pane.glow), pane.alpha)),
    );
}

fn unpacked_pane(words: vec4u) -> Pane {
    let color = unpack4x8unorm(words.x);
    let roughness_metallic = unpack4x8unorm(words.z);
    let glow = unpack4x8unorm(words.w);
    let material = arrayLength(&materials) - (words.z >> 16u);
    return Pane(color.rgb * color.rgb, color.a, oct_decode(unpack2x16snorm(words.y)), roughness_metallic.x, roughness_metallic.y, material, glow.rgb * glow.rgb, glow.a);
}

// Whether the glass is a volume with a back face. `z` is a texel of `reached`.
fn has_back(z: vec2f) -> bool {
    return z.y < z.x;
}

// The thickness in metres of glass that has no back face. `back` is a texel of `backs`.
fn open_thickness(material: u32, back: u32) -> f32 {
    return select(0.0, bitcast<f32>(back), materials[material].refraction > 0.0);
}

// The share of light that a smooth face lets through, by Schlick's approximation. `cosine` is of the angle in the air.
fn fresnel_transmittance(material: u32, cosine: f32) -> f32 {
    let specular = materials[material].dielectric;
    return 1.0 - specular.a * mix(largest_of(specular.rgb), 1.0, pow(saturate(1.0 - cosine), 5.0));
}
