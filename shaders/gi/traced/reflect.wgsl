// The last pass of the ray_reflections node: replaces the reflection of the probes or the sky in the lit colour.
#import gi/traced/upsample
#import raster/fragments/each_pixel

const FADE = 0.05;  // the roughnesses below the greatest over which the traced reflection fades out

fn changed(fragment: Fragment, lit: vec4f) -> vec4f {
    let lobe = unpacked_gloss(gloss_of(fragment));
    var here = guide_at(fragment.texel);
    if fragment.slot != 0u {
        let n = unit_or(normal_of(fragment).xyz, here.normal);
        here = Guide(fragment.metres, n, n, lobe.roughness);
    }
    let traced = traced_at(fragment.texel, here)[0];
    let fade = saturate((u.params.max_roughness - lobe.roughness) / FADE + 2.0 * step(1.0, u.params.max_roughness));
    return vec4f(max(lit.rgb + fade * traced.a * (lobe.reflectance * traced.rgb - lobe.reflection), vec3f(0.0)), lit.a);
}
