// Constants, structs and functions for reading a scene's storage buffers.
// Python generates the structs of those buffers: `Vertex` and others from app/scene/, and `Map` from
// app/passes/scene/material_tables.py.

const CLUSTER_TRIANGLES = 64u;
const PACKET_TRIANGLES = 16u;
const VIEW_SHIFT = 25u;  // a draw list's entry has one of up to 128 views in its top bits, and a packet's index below

// A triangle, as one corner and the two edges that leave it.
struct Triangle {
    corner: vec3f,
    edges: mat2x3f,
    face: vec3f,  // the edges' cross product
}

// Both UV sets at a pixel, and their screen-space derivatives.
struct Coordinates {
    uvs: vec4f,
    ddx: vec4f,
    ddy: vec4f,
}

// The arguments of `textureSampleGrad` for one texture of a material.
struct MapPosition {
    uv: vec2f,
    ddx: vec2f,
    ddy: vec2f,
    layer: u32,
}

// Picks a map's UV set and applies its UV transform. `w` is 1 for a position and 0 for a derivative.
fn map_uv(map: Map, uvs: vec4f, w: f32) -> vec2f {
    let uv = vec3f(select(uvs.xy, uvs.zw, (map.layer_and_set & 1u) != 0u), w);
    return vec2f(dot(map.to_u, uv), dot(map.to_v, uv));
}

fn map_position(map: Map, at: Coordinates) -> MapPosition {
    let layer = (map.layer_and_set & 0xffffu) >> 1u;
    return MapPosition(map_uv(map, at.uvs, 1.0), map_uv(map, at.ddx, 0.0), map_uv(map, at.ddy, 0.0), layer);
}

// The alpha, in 255ths, at which the coverage in a cut-out map's coarser mip levels was worked out.
fn map_cutoff(map: Map) -> u32 {
    return map.layer_and_set >> 16u;
}

fn vertex_color(vertex: Vertex) -> vec4f {
    return vec4f(unpack2x16unorm(vertex.color.x), unpack2x16unorm(vertex.color.y));
}

fn vertex_tangent(vertex: Vertex) -> vec4f {
    return vec4f(unpack2x16float(vertex.tangent.x), unpack2x16float(vertex.tangent.y));
}
