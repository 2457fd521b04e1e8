// Composites `stack`, the premultiplied depth-peeled layers, over the picture, and writes their coverage as the
// reactive mask for TAA. The stack is undefined where `ids`, the nearest layer's, is 0.
#import lib/pixel

@compute @workgroup_size(WORKGROUP, WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= size_of_color_out()) { return; }
    var front = vec4f(0.0);
    if textureLoad(ids, id.xy, 0).r != 0u { front = textureLoad(stack, id.xy, 0); }
    textureStore(color_out, id.xy, within_half(front + (1.0 - front.a) * textureLoad(color, id.xy, 0)));
    textureStore(reactive_out, id.xy, vec4f(front.aaa, 1.0));
}
