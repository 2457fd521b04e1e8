// Diffuse image-based lighting (IBL): projects the sky onto nine spherical harmonics (SH), and weighs each band by the
// cosine lobe, so that they sum to irradiance over π (Ramamoorthi and Hanrahan 2001). One workgroup does it all, with a
// thread for each quarter of a row of latitude.
#import lighting/sky_source
#import lib/vectors

const ROWS = 64u;

const PARTS = 4u;

var<workgroup> sums: array<array<vec3f, 9>, ROWS>;

@compute @workgroup_size(ROWS * PARTS)
fn main(@builtin(local_invocation_index) thread: u32) {
    let row = thread % ROWS;
    let step = PI / f32(ROWS);
    let from_zenith = (f32(row) + 0.5) * step;
    let solid_angle = step * 2.0 * sin(from_zenith) * sin(0.5 * step);
    // Sums of luminance times 1, and times sines and cosines of the longitude and its double.
    var along_row: array<vec3f, 5>;
    for (var column = thread / ROWS; column < 2u * ROWS; column += PARTS) {
        let longitude = (f32(column) + 0.5) * step;
        let turn = vec2f(sin(longitude), cos(longitude));
        let direction = vec3f(sin(from_zenith) * turn.x, cos(from_zenith), sin(from_zenith) * turn.y);
        let luminance = solid_angle * source_luminance(direction, step);
        along_row[0] += luminance;
        along_row[1] += luminance * turn.x;
        along_row[2] += luminance * turn.y;
        along_row[3] += luminance * turn.x * turn.y;
        along_row[4] += luminance * (turn.x * turn.x - turn.y * turn.y);
    }
    // In the order of `harmonic_terms`. Each constant is the square of its harmonic's, times the lobe's 1, 2/3 or 1/4.
    let y = cos(from_zenith);
    let level = sin(from_zenith);
    var terms = array(
        along_row[0] / 4.0,
        along_row[1] * level / 2.0,
        along_row[0] * y / 2.0,
        along_row[2] * level / 2.0,
        along_row[1] * level * y * 15.0 / 16.0,
        along_row[2] * level * y * 15.0 / 16.0,
        along_row[3] * level * level * 15.0 / 16.0,
        along_row[4] * level * level * 15.0 / 64.0,
        along_row[0] * (3.0 * y * y - 1.0) * 5.0 / 64.0,
    );
    for (var part = 0u; part < PARTS; part++) {
        if part == thread / ROWS {
            for (var term = 0u; term < 9u; term++) { sums[row][term] = terms[term] + select(sums[row][term], vec3f(0.0), part == 0u); }
        }
        workgroupBarrier();
    }
    if thread >= 9u { return; }
    var sum = vec3f(0.0);
    for (var other = 0u; other < ROWS; other++) { sum += sums[other][row]; }
    textureStore(result, vec2u(row, 0u), vec4f(sum / PI, 1.0));
}
