// Procedural detail on materials, which the G-buffer pass and the path tracer apply after their textures and before any
// wear. By default there is none. scene/texturing declares `SurfacePoint`, `SurfaceDetail` and `MaterialSample`.

// Fills in a point's `detail`. `spans` has the change in its rest position from one pixel to the next, across and down.
fn detailed(here: SurfacePoint, spans: mat2x3f) -> SurfacePoint {
    return here;
}

// The base colour, roughness and metallic at a point, with its detail.
fn detailed_sample(material: MaterialSample, detail: SurfaceDetail) -> MaterialSample {
    return material;
}

// The roughness of the surface or of its clearcoat, with that layer's relief.
fn detailed_roughness(roughness: f32, relief: Relief) -> f32 {
    return roughness;
}

// The shading normal of the surface or of its clearcoat, with that layer's relief.
fn detailed_normal(normal: vec3f, relief: Relief) -> vec3f {
    return normal;
}
