// The last pass of the ray_reflections node: replaces the reflection of the probes or the sky in the lit colour.
#import lib/pixel
#import gi/traced/upsample

const FADE = 0.05;  // the roughnesses below the greatest over which the traced reflection fades out

@compute @workgroup_size(8, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_color_out()) { return; }
    let lit = textureLoad(color, id.xy, 0);
    let lobe = unpacked_gloss(textureLoad(gloss, id.xy, 0));
    let traced = traced_at(id.xy, guide_at(id.xy))[0];
    let fade = saturate((u.params.max_roughness - lobe.roughness) / FADE + step(1.0, u.params.max_roughness) * 2.0);
    let replaced = lit.rgb + fade * traced.a * (lobe.reflectance * traced.rgb - lobe.reflection);
    textureStore(color_out, id.xy, within_half(vec4f(max(replaced, vec3f(0.0)), lit.a)));
}
