// The layout of the two-level BVH that app/scene/scene_bvh.py packs. Each row of the buffers `bvh` and `moving` has four
// vec4u, and is one of these:
//
//               a                  b             c                  d
//   pair        low corner, link   high corner   low corner, link   high corner
//   triangle    corner, material   corner        corner             three vertices, instance
//   placement   the three rows of the transform to world space      root link, material, transform index, instance
//
// A placed triangle takes its material and instance from its placement. A deformed one has its corners' normals in w.
// The first rows of `bvh` are the instances' placements, without the pose.

// A link is a row times 16, plus MOVING if that is in `moving`, plus one of these or a leaf's 1 to 3 triangles.
const PAIR = 0u;
const PLACEMENT = 4u;
const LEAVE_INSTANCE = 6u;
const NOTHING = 7u;
const KIND_BITS = 7u;
const MOVING = 8u;

// The flags above a material's index.
const SEE_THROUGH = 0x80000000u;
const ONE_SIDED = 0x40000000u;
const GLASS = 0x20000000u;  // it is left to the glass node
const MATERIAL_BITS = 0x1fffffffu;

fn point_in(words: vec4u) -> vec3f {
    return bitcast<vec3f>(words.xyz);
}

fn matrix_in(placement: BvhRow) -> mat4x3f {
    return transpose(mat3x4f(bitcast<vec4f>(placement.a), bitcast<vec4f>(placement.b), bitcast<vec4f>(placement.c)));
}
