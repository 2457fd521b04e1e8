// The occlusion test for cards. By default none is hidden. With occlusion culling, raster/culling/hidden stands in.

fn is_hidden(first: vec2i, last: vec2i, nearest: f32, view: u32) -> bool {
    return false;
}
