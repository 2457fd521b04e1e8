// The surface_image node's interfaces/surface_images: composites a material's pictures, from the top one down.
#import interfaces/emission_peak
#import scene/surface_image/sampling

const JITTERED_STEP = 0.7;  // the pixels that a derivative spans under TAA: JITTERED_FOOTPRINT in raster/surface_point

// The premultiplied colour that a placement has at a point.
fn image_at(image: PlacedImage, here: SurfacePoint) -> vec4f {
    let share = image.opacity * image_reach(image, here.rest_steps[2]) * f32(image.on_backs || here.side > 0.0);
    if share <= 0.0 { return vec4f(0.0); }
    var uv = image_uv(image, here.at.uvs, here.rest, 1.0);
    var steps = mat2x2f(image_uv(image, here.at.ddx, here.rest_steps[0], 0.0), image_uv(image, here.at.ddy, here.rest_steps[1], 0.0));
    if image.moves && u.jitter.jittered != 0u {  // with little history to average it, the jitter would shake the picture
        steps *= 1.0 / JITTERED_STEP;
        uv -= steps * u.jitter.offset;
    }
    if image.outside == OUTSIDE_REPEATS { return share * image_filtered(image, uv, steps); }

    let footprint = max(abs(steps[0]) + abs(steps[1]), vec2f(1e-7));
    let within = saturate((image.bounds.zw - uv) / footprint + 0.5) - saturate((image.bounds.xy - uv) / footprint + 0.5);
    var color = vec4f(0.0, 0.0, 0.0, f32(image.outside != OUTSIDE_SURFACE));
    if within.x * within.y > 0.0 { color = mix(color, image_filtered(image, uv, steps), within.x * within.y); }
    return share * color;
}

fn color_under_images(color: vec4f, here: SurfacePoint) -> vec4f {
    var added = vec3f(0.0);
    var through = vec3f(1.0);
    for (var number = top_image_of(here.material); number != 0u;) {
        let image = placed_image(number);
        let shown = image_at(image, here);
        let reflectance = min(shown.rgb, shown.aaa);
        if image.mode == IMAGE_MULTIPLIES {
            through *= 1.0 - shown.a + reflectance;
        } else if image.mode == IMAGE_EMITS && (materials[here.material].flags & UNLIT) == 0u {
            through *= 1.0 - image.darkening * shown.a;
        } else {  // an unlit material emits its base colour
            added += through * reflectance;
            through *= 1.0 - shown.a;
        }
        number = image.beneath;
    }
    return vec4f(added + through * color.rgb, color.a);
}

fn emission_under_images(emission: vec3f, here: SurfacePoint) -> vec3f {
    var added = vec3f(0.0);
    var through = vec3f(1.0);
    for (var number = top_image_of(here.material); number != 0u;) {
        let image = placed_image(number);
        let shown = image_at(image, here);
        added += through * image.luminance * shown.rgb;
        let covered = shown.a * select(1.0, image.darkening, image.mode == IMAGE_EMITS);
        through *= 1.0 - covered + select(vec3f(0.0), min(shown.rgb, shown.aaa), image.mode == IMAGE_MULTIPLIES);
        number = image.beneath;
    }
    return added + through * emission;
}

fn emission_share(mask: vec3f, here: SurfacePoint) -> vec3f {
    if top_image_of(here.material) == 0u { return mask; }
    let own = u.scales.emission * materials[here.material].emissive;
    return emission_under_images(own * mask, here) / max(emission_peak(own, here.material), vec3f(1e-20));
}
