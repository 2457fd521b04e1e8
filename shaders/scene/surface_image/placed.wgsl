// Reads `u.images`, the placements of pictures on surfaces. Python generates `materials` and `FIRST_IMAGE_TAG`.

// These follow the order of the node's choices.
const IMAGE_MULTIPLIES = 1u;
const IMAGE_EMITS = 2u;
const OUTSIDE_SURFACE = 0u;
const OUTSIDE_REPEATS = 2u;
const IMAGE_PLANAR = 2u;

// One picture on one surface.
struct PlacedImage {
    to_picture: mat2x4f,  // from the surface's coordinates and 1 to the picture's UVs
    bounds: vec4f,  // the least and the greatest UVs of the picture; far off where the surface ends first
    facing: vec3f,  // toward a planar projection's source, among the rest positions
    coordinates: u32,  // a UV set, or IMAGE_PLANAR
    luminance: f32,  // of white, in cd/m²; 0 unless it emits
    opacity: f32,
    darkening: f32,
    beneath: u32,  // the number of the next placement down, or 0
    mode: u32,
    outside: u32,
    moves: bool,  // TAA keeps little history of it
    on_backs: bool,
    corner: vec2f,  // of its cell in the atlas
    extent: vec2f,  // its size there, in texels
}

// The number of the top placement on a material, or 0 if it has none. Eight of its tags hold that.
fn top_image_of(material: u32) -> u32 {
    return (materials[material].tags >> FIRST_IMAGE_TAG) & 255u;
}

fn placed_image(number: u32) -> PlacedImage {
    let row = 7u * (number - 1u);
    let plane = u.images.rows[row + 3u];
    let amounts = u.images.rows[row + 4u];
    let choices = vec4u(u.images.rows[row + 5u]);
    let cell = u.images.rows[row + 6u];
    let luminance = select(amounts.x, 1.0 / u.exposure.scale, amounts.x == 0.0) * f32(choices.x == IMAGE_EMITS);
    return PlacedImage(
        mat2x4f(u.images.rows[row], u.images.rows[row + 1u]), u.images.rows[row + 2u], plane.xyz, u32(plane.w),
        luminance, amounts.y, amounts.z, u32(amounts.w),
        choices.x, choices.y, choices.z != 0u, choices.w != 0u,
        cell.xy, cell.zw,
    );
}

// The picture's UVs at a point with these UV sets and this rest position. `w` is 1, or 0 for a derivative.
fn image_uv(image: PlacedImage, uvs: vec4f, rest: vec3f, w: f32) -> vec2f {
    let in_set = vec3f(select(uvs.xy, uvs.zw, image.coordinates == 1u), 0.0);
    return vec4f(select(in_set, rest, image.coordinates == IMAGE_PLANAR), w) * image.to_picture;
}

// The share of a picture that reaches a triangle with this normal among the rest positions. A plane's fades out on
// triangles that it only grazes, where it would be streaks.
fn image_reach(image: PlacedImage, rest_face: vec3f) -> f32 {
    if image.coordinates != IMAGE_PLANAR { return 1.0; }
    return smoothstep(0.05, 0.25, dot(image.facing, rest_face) / max(length(rest_face), 1e-30));
}
