// Implements interfaces/vertices for a scene with skins or morph targets. The deformed vertices come first, and are
// read from the texture that scene/deform has written.
// Python provides `u.deformed.count` (their number), `shape` (that texture), `positions` and `vertices`.
#import scene/tables

// The texel of `shape` that holds a deformed vertex.
fn shape_texel(vertex: u32) -> vec2u {
    let width = textureDimensions(shape).x;
    return vec2u(vertex % width, vertex / width);
}

fn point_of(vertex: u32) -> vec3f {
    if vertex >= u.deformed.count { return positions[vertex].point; }
    return textureLoad(shape, shape_texel(vertex), 0, 0).xyz;
}

fn vertex_of(vertex: u32) -> Vertex {
    var found = vertices[vertex];
    if vertex < u.deformed.count {
        let tangent = textureLoad(shape, shape_texel(vertex), 2, 0);
        found.normal = textureLoad(shape, shape_texel(vertex), 1, 0);
        found.tangent = vec2u(pack2x16float(tangent.xy), pack2x16float(tangent.zw));
    }
    return found;
}
