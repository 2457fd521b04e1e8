// Order-independent transparency (OIT) by depth peeling (Everitt 2001, "Interactive Order-Independent Transparency"): a
// fragment must lie behind the previous layer and in front of the opaque surfaces. Stands in for raster/peeling.
// Python generates `nearer_z(texel)`: the previous layer's reversed Z, which is 2 for the first layer.
#import scene/view

const DECAL_DEPTH = 1.00002;  // a depth bias, so that a decal that lies on an opaque surface is in front of it

fn is_beyond(texel: vec2u, view: u32, z: f32) -> bool {
    return z < 0.999999 * nearer_z(texel) && metres_from_z(u.camera, z) < DECAL_DEPTH * textureLoad(depth, texel, 0).r;
}
