// The last pass of screen-space reflections (SSR): upsamples the filtered reflections, `found`, with bilateral weights.
// They replace the reflection of the probes or the sky in the lit colour, as far as their confidence goes.
#import lib/pixel
#import gi/ssr/guide
#import raster/fragments/each_pixel

fn changed(fragment: Fragment, color: vec4f) -> vec4f {
    var lit = color;
    let here = unpacked_gloss(gloss_of(fragment));
    if here.roughness < u.params.max_roughness {
        var surface = Guide(gloss_normal(fragment.texel, here), here.roughness, fragment.metres);
        if fragment.slot != 0u { surface.normal = unit_or(normal_of(fragment).xyz, surface.normal); }
        let place = 0.5 * (vec2f(fragment.texel) - vec2f(traced_corner()));
        let weights = bilinear_weights(fract(place)) + 0.002;
        var sum = vec4f(0.0);
        var total = 1e-5;  // a pixel that matches no neighbour keeps the reflection that it has
        for (var tap = 0; tap < 4; tap++) {
            let other = clamp(vec2i(floor(place)) + vec2i(tap % 2, tap / 2), vec2i(0), vec2i(size_of_found()) - 1);
            let weight = weights[tap] * bilateral_weight(unpacked_guide(rays[ray_index(vec2u(other))].xy), surface);
            sum += weight * textureLoad(found, other, 0);
            total += weight;
        }
        let share = u.params.strength * (1.0 - ramp(0.7, 1.0, here.roughness / u.params.max_roughness)) / total;
        lit = vec4f(max(lit.rgb + share * (here.reflectance * sum.rgb - here.reflection * sum.a), vec3f(0.0)), lit.a);
    }
    return lit;
}
