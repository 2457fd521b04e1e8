// The pictures that a scene shows on its surfaces. By default there are none. scene/texturing declares `SurfacePoint`.

// The base colour and alpha at a point, with the pictures on it. Wear comes afterwards.
fn color_under_images(color: vec4f, here: SurfacePoint) -> vec4f {
    return color;
}

// The light that a point emits, in cd/m², with the pictures on it.
fn emission_under_images(emission: vec3f, here: SurfacePoint) -> vec3f {
    return emission;
}

// The same light as a share of `emission_peak`, for storing in few bits. `mask` is the point's `emission_mask`.
fn emission_share(mask: vec3f, here: SurfacePoint) -> vec3f {
    return mask;
}
