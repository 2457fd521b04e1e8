// The hardware rasteriser's fragment shaders for MSAA. WebGPU cannot multisample r32uint, so an id is stored in two halves.
#import raster/hardware
#import raster/sample_tests

struct Masked {
    @location(0) halves: vec2u,
    @builtin(sample_mask) mask: u32,
}

fn halves_of(id: u32) -> vec2u {
    return vec2u(id & 0xffffu, id >> 16u);
}

fn samples_kept(fragment: Cutout) -> u32 {
    let alpha = vec3f(fragment.alpha, dpdx(fragment.alpha), dpdy(fragment.alpha));
    let position = mat3x3f(fragment.position, dpdx(fragment.position), dpdy(fragment.position));
    return surviving_samples(EVERY_SAMPLE, fragment.material, coordinates_of(fragment), alpha, position, vec2u(fragment.clip.xy), fragment.id);
}

@fragment
fn write_halves(fragment: Solid) -> @location(0) vec2u {
    return halves_of(fragment.id);
}

@fragment
fn write_halves_or_cut_out(fragment: Cutout, @builtin(front_facing) is_front: bool) -> Masked {
    let mask = samples_kept(fragment);
    if mask == 0u || is_hidden_back(fragment, is_front) { discard; }
    return Masked(halves_of(fragment.id), mask);
}

@fragment
fn cut_out_samples(fragment: Cutout) -> @builtin(sample_mask) u32 {
    return samples_kept(fragment);
}
