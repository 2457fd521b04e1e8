// The surface_image node's interfaces/emission_peak.
#import scene/surface_image/placed

fn emission_peak(emission: vec3f, material: u32) -> vec3f {
    var peak = emission;
    for (var number = top_image_of(material); number != 0u;) {
        let image = placed_image(number);
        peak += image.luminance * image.opacity;
        number = image.beneath;
    }
    return peak;
}
