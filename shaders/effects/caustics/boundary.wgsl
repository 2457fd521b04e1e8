// Finds which volume of glass holds a point, and the boundary that a ray crosses between two points, from the layers of
// effects/caustics/shell. All is in map space.
#import effects/caustics/shell
#import lib/sampling

const AIR = 0xffffffffu;
const BISECTIONS = 4;
const NEAR_A_FACE = 2.0;  // a crossing that is further from every face, in texels, is on a wall that the sun sees edge on
const LIKE_NORMALS = 0.9;  // the least cosine between normals that are interpolated

struct Medium {
    material: u32,  // or AIR
    layer: i32,
}

// A boundary between two media, as a plane.
struct Boundary {
    point: vec3f,
    normal: vec3f,  // toward the medium that the ray comes from; 0 if it is unknown
}

fn texel_of(point: vec3f) -> vec2i {
    return vec2i(floor(point.xy));
}

// The medium at a point. Where volumes overlap, the one that starts further from the sun counts.
fn medium_at(point: vec3f) -> Medium {
    var found = Medium(AIR, 0);
    for (var layer = 0; layer < LAYERS; layer++) {
        let shell = shell_at(texel_of(point), layer);
        if point.z < shell.front { break; }
        if point.z < shell.back { found = Medium(shell.material, layer); }
    }
    return found;
}

// A layer's front or back at a texel, with its outward normal.
fn face_at(texel: vec2i, layer: i32, is_back: bool) -> Boundary {
    let shell = shell_at(texel, layer);
    if shell.back <= shell.front { return Boundary(vec3f(NO_SURFACE), vec3f(0.0)); }
    return Boundary(vec3f(vec2f(texel) + 0.5, select(shell.front, shell.back, is_back)), shell_normal(texel, layer, is_back));
}

fn distance_from(face: Boundary, point: vec3f) -> f32 {
    return select(abs(dot(point - face.point, face.normal)), NO_SURFACE, face.point.z >= NO_SURFACE);
}

// Interpolates a face between the texels around a place, leaving out those that lie across an edge from `own`.
fn smooth_face(own: Boundary, place: vec2f, layer: i32, is_back: bool) -> Boundary {
    let weights = bilinear_weights(fract(place - 0.5));
    var offset = vec4f(0.0, 0.0, 0.0, 1e-4);
    var normal = 1e-4 * own.normal;
    for (var tap = 0; tap < 4; tap++) {
        let face = face_at(vec2i(floor(place - 0.5)) + vec2i(tap % 2, tap / 2), layer, is_back);
        if dot(face.normal, own.normal) > LIKE_NORMALS && distance_from(own, face.point) < NEAR_A_FACE {
            offset += weights[tap] * vec4f(face.point - own.point, 1.0);
            normal += weights[tap] * face.normal;
        }
    }
    return Boundary(own.point + offset.xyz / offset.w, normalize(normal));
}

// The normal of an upright wall of a medium, toward that medium, from which of the points around it lie in it.
fn wall_normal(point: vec3f, material: u32) -> vec3f {
    var sum = vec3f(0.0);
    for (var turn = 0; turn < 16; turn++) {
        let angle = f32(turn) * PI / 8.0;
        let way = vec3f(cos(angle), sin(angle), 0.0);
        if medium_at(point + 3.0 * way).material == material { sum += way; }
    }
    return select(vec3f(0.0), normalize(sum), dot(sum, sum) > 0.01);
}

// The first point on the way from `start` to `end` that is not in `material`, as `end` is not, and the point before it.
fn bracket(start: vec3f, end: vec3f, material: u32) -> mat2x3f {
    var before = start;
    var after = end;
    for (var halving = 0; halving < BISECTIONS; halving++) {
        let middle = 0.5 * (before + after);
        if medium_at(middle).material == material { before = middle; } else { after = middle; }
    }
    return mat2x3f(before, after);
}

// The boundary that a ray crosses between the two points of a `bracket`. `material` is the one that it is in.
fn boundary_between(ends: mat2x3f, direction: vec3f, material: u32) -> Boundary {
    // It is the nearest of the front and the back of the medium that is left, and those of the one that is entered.
    var nearest = Boundary(vec3f(NO_SURFACE), vec3f(0.0));
    var least = NEAR_A_FACE;
    var which = 0;
    var layer = 0;
    for (var side = 0; side < 2; side++) {
        let medium = medium_at(ends[side]);
        for (var back = 0; back < select(2, 0, medium.material == AIR); back++) {
            let face = face_at(texel_of(ends[side]), medium.layer, back == 1);
            let apart = distance_from(face, ends[1]);
            if apart < least {
                nearest = face;
                least = apart;
                which = 2 * side + back;
                layer = medium.layer;
            }
        }
    }
    if nearest.point.z >= NO_SURFACE { return Boundary(ends[1], wall_normal(ends[1], material)); }
    var point = ends[1];
    for (var refinement = 0; refinement < 2; refinement++) {
        nearest = smooth_face(nearest, point.xy, layer, which % 2 == 1);
        let slant = dot(direction, nearest.normal);
        if abs(slant) > 0.02 { point += direction * clamp(dot(nearest.point - point, nearest.normal) / slant, -4.0, 4.0); }
    }
    return Boundary(point, select(-nearest.normal, nearest.normal, which >= 2));
}
