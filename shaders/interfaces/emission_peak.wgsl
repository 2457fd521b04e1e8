// How brightly a material can emit, for passes that evaluate no surface.

// The light in cd/m² where a material's textures and pictures are white. `emission` is that without the pictures.
fn emission_peak(emission: vec3f, material: u32) -> vec3f {
    return emission;
}
