const PI = 3.14159265;

// `normalize` of a zero vector is undefined.
fn unit_or(vector: vec3f, otherwise: vec3f) -> vec3f {
    let squared = dot(vector, vector);
    return select(otherwise, vector * inverseSqrt(squared), squared > 1e-36);
}
