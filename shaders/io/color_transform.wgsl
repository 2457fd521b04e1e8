// What the WGSL of an OpenColorIO transform needs: its lookup tables, which color_transform.py packs one after another
// into a single texture. They are filtered here, as WebGPU need not filter 32-bit floats, and a sampler's weights
// have only 8 bits.
#import lib/color
#import lib/pixel

const OCIO_ROW = 4096u;  // entries in each row of the texture; must equal _ROW in color_transform.py

// One table's place in the texture.
struct OcioTable {
    start: u32,
    size: vec3u,
}

fn ocio_entry(tables: texture_2d<f32>, table: OcioTable, place: vec3i) -> vec4f {
    let within = vec3u(clamp(place, vec3i(0), vec3i(table.size) - 1));
    let index = table.start + within.x + table.size.x * (within.y + table.size.y * within.z);
    return textureLoad(tables, vec2u(index % OCIO_ROW, index / OCIO_ROW), 0);
}

fn ocio_nearest(tables: texture_2d<f32>, table: OcioTable, uvw: vec3f) -> vec4f {
    return ocio_entry(tables, table, vec3i(uvw * vec3f(table.size)));
}

// Interpolates along a row. OpenColorIO wraps a 1D LUT so that this never needs the next row.
fn ocio_linear(tables: texture_2d<f32>, table: OcioTable, uvw: vec3f) -> vec4f {
    let position = uvw * vec3f(table.size) - vec3f(0.5, 0.0, 0.0);
    let below = vec3i(floor(position));
    return mix(ocio_entry(tables, table, below), ocio_entry(tables, table, below + vec3i(1, 0, 0)), fract(position.x));
}

fn ocio_trilinear(tables: texture_2d<f32>, table: OcioTable, uvw: vec3f) -> vec4f {
    let position = uvw * vec3f(table.size) - 0.5;
    let share = fract(position);
    var sum = vec4f(0.0);
    for (var corner = 0; corner < 8; corner++) {
        let offset = vec3i(corner % 2, corner / 2 % 2, corner / 4);
        let weights = mix(1.0 - share, share, vec3f(offset));
        sum += weights.x * weights.y * weights.z * ocio_entry(tables, table, vec3i(floor(position)) + offset);
    }
    return sum;
}

// Makes a transform's result fit to store. A logarithm overflows when it is given light in place of code values.
fn ocio_storable(color: vec4f) -> vec3f {
    return within_half(finite(color)).rgb;
}
