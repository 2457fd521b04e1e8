// The hardware rasteriser's fragment shaders for one depth-peeled layer of glass or of blended surfaces. Front faces
// are drawn into view 0, and the back faces of glass volumes into view 1.
#import raster/peeling
#import raster/hardware

// Whether a fragment passes the alpha test, is not cut away, and lies behind the previous layer.
fn is_kept(fragment: Cutout, view: u32) -> bool {
    let is_there = !is_hole(fragment, false) || (materials[fragment.material].flags & BLENDED) != 0u;
    return is_there && !is_cut_away(fragment) && is_beyond(vec2u(fragment.clip.xy), view, fragment.clip.z);
}

@fragment
fn write_front(fragment: Cutout, @builtin(front_facing) is_front: bool) -> @location(0) u32 {
    if !is_kept(fragment, 0u) || is_hidden_back(fragment, is_front) { discard; }
    return fragment.id;
}

@fragment
fn write_back(fragment: Cutout) -> @location(0) u32 {
    if !is_kept(fragment, 1u) { discard; }
    return fragment.id;
}

@fragment
fn write_see_through(fragment: Cutout) -> @location(0) u32 {
    let is_there = is_see_through(fragment.material, coordinates_of(fragment), fragment.alpha) && !is_cut_away(fragment);
    if !(is_there && is_beyond(vec2u(fragment.clip.xy), 0u, fragment.clip.z)) { discard; }
    return fragment.id;
}
