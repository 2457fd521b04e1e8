// The path tracer's integrator: next-event estimation (NEE) at each surface, combined with BRDF sampling by multiple
// importance sampling (MIS; Veach and Guibas 1995), and Russian roulette. In Python, `Tracing.traced_scene` gathers all
// that this module reads, with ROULETTE_START, the number of bounces before Russian roulette begins.
#import gi/tracer/ending
#import gi/tracer/escape
#import gi/tracer/scatter
#import gi/tracer/sources
#import lib/dispersion

const CAP_ROUGHNESS = 0.9;  // as in raster/materials

struct PathSettings {
    ray_kind: u32,  // the kind of the path's first ray, such as CAMERA_RAY
    bounces: u32,
    caustic_blur: f32,  // the least roughness after a diffuse bounce
    multiple_scattering: bool,
    rebounds: bool,  // a ray that a shading normal sends into the surface is mirrored out of it, rather than lost
}

// The light that a path found, kept apart by source so that a bake can scale each. `sun`, `sky` and `steady` leave out
// what the first ray sees of a source directly, which is for the caller to add.
struct Path {
    sun: vec3f,  // from the sun, for each lux of its illuminance
    sky: vec3f,
    steady: vec3f,  // from punctual lights and emissive surfaces
    emitted: vec3f,  // the first surface's emission
    emitted_pdf: f32,  // the PDF with which light sampling would have chosen that point
    unlit: vec4f,  // the first surface's colour and 1, if its material is unlit
    distance: f32,  // to the first surface; FAR if there is none
    through: vec3f,  // the throughput with which the first ray left the scene, if it only passed through glass; else 0
    left_at: vec3f,  // the point and the direction in which it left the last glass
    leaving: vec3f,
    sky_through: vec3f,  // the part of `sky` that it found there
    escaping: vec3f,  // the throughput and the direction with which the path left the scene after a bounce, if it did
    escape: vec3f,
    rays: u32,  // how many rays were traced, shadow rays included
}

// The MIS weight of a sample with the PDF `own`, by the power heuristic. It is 1 if `own` is 0, which marks a sample
// that the other strategy cannot produce.
fn mis_weight(own: f32, other: f32) -> f32 {
    let ratio = min(other / max(own, 1e-20), 1e15);
    return select(1.0, 1.0 / (1.0 + ratio * ratio), own > 0.0);
}

// A hit on the inside of a closed mesh, moved to where the ray has crossed the clipping plane that caps it.
fn on_cap(inside: SurfacePoint, position: vec3f, normal: vec3f) -> SurfacePoint {
    var here = inside;
    here.triangle = Triangle(position + 1e-5 * length(inside.triangle.corner - position) * normal, mat2x3f(), normal);
    here.face = normal;
    here.side = 1.0;
    return here;
}

fn trace_path(start: vec3f, heading: vec3f, settings: PathSettings) -> Path {
    var path = Path();
    var origin = start;
    var direction = heading;
    var throughput = vec3f(1.0);
    var pdf = 0.0;  // the last bounce's PDF; 0 if no light sample competes with it
    var least_roughness = select(0.0, settings.caustic_blur, settings.ray_kind == SCATTERED_RAY);
    var sees_through = true;  // whether the path has only passed through glass so far
    var is_white = true;  // until dispersion narrows the path to one `place` in the spectrum
    var place = 0.0;
    for (var bounce = 0u; true; bounce++) {
        let hit = trace_ray(origin, direction, FAR, select(BOUNCE_RAY, settings.ray_kind, bounce == 0u));
        path.rays++;
        if bounce == 0u { path.distance = hit.distance; }
        for (var index = 0u; index < AREA_LAMPS && bounce > 0u; index++) {  // the camera does not see area lights
            let crossed = area_lamp_crossed(index, origin, direction, hit.distance);
            path.steady += throughput * crossed.illuminance * crossed.pdf * mis_weight(pdf, crossed.pdf);
        }
        if hit.distance == FAR {
            if bounce == 0u { break; }
            let sky = throughput * sky_luminance(direction, 0.0) * mis_weight(pdf, sky_pdf(direction)) * escaping_share(origin, direction);
            path.sky += sky;
            path.escaping = throughput;
            path.escape = direction;
            if HAS_GLASS && sees_through {
                path.through = throughput;
                path.left_at = origin;
                path.leaving = direction;
                path.sky_through = sky;
            }
            break;
        }
        var here = surface_point_on(hit.face, hit.weights, direction);
        var cap = Cut();
        if CLIPS && here.side < 0.0 { cap = cut_along(origin - u.bvh_roots.offset, direction, here.material); }
        if CLIPS && cap.is_capped { here = on_cap(here, origin + cap.steps * direction, cap.normal); }
        let material = &materials[here.material];
        let inside = (HAS_GLASS || HAS_THICKNESS) && material.refraction > 0.0 && here.side < 0.0;
        if inside { throughput *= exp(-material.absorption * hit.distance); }
        var surface = surface_of(here, -direction, least_roughness);
        if CLIPS && cap.is_capped { surface = core_surface(cap.color, 0.0, CAP_ROUGHNESS, cap.normal); }
        let tint = surface.base_color;
        var clear = 0.0;
        if HAS_GLASS { clear = material.transmission * transmission_texel(here.material, here.at).r * (1.0 - surface.metallic); }
        let glass = HAS_GLASS && random_float() < clear;
        surface.metallic = select(surface.metallic / max(1.0 - clear, 1e-6), 0.0, glass);
        surface.base_color *= f32(!glass);
        surface.translucency *= f32(!glass);
        let at = viewed(surface, -direction, settings.multiple_scattering);

        let emitted = (1.0 - at.coat_share) * emission_of(here);
        if bounce == 0u {
            path.emitted = emitted;
            path.emitted_pdf = emitter_pdf(here, direction, hit.distance);
            if (material.flags & UNLIT) != 0u { path.unlit = vec4f(tint, 1.0); }
        } else {
            path.steady += throughput * emitted * mis_weight(pdf, emitter_pdf(here, direction, hit.distance));
        }
        if bounce == settings.bounces { break; }

        let outward = here.side * here.face;
        let lobes = lobe_probabilities(at);
        origin = offset_point(here.triangle, hit.weights, outward);
        for (var source = select(ENVIRONMENT, 0u, has_sun()); source < SOURCES; source++) {
            let sampled = sample_light(source, origin);
            if largest_of(sampled.illuminance) <= 0.0 || !is_open_to(surface, outward, sampled.l) || (glass && sampled.pdf > 0.0) { continue; }
            let share = mis_weight(sampled.pdf, brdf_pdf(at, lobes, sampled.l));
            var lifted = origin;
            if HAS_DIFFUSE_TRANSMISSION && dot(sampled.l, outward) < 0.0 { lifted = offset_point(here.triangle, hit.weights, -outward); }
            let light = share * throughput * reflected(at, sampled.l) * sampled.illuminance * shadow_transmittance(sampled, lifted);
            path.rays++;
            if source < SUNS { count_sunlight(source, light); }
            if source < SUNS { path.sun += light; } else if source < PUNCTUAL { path.sky += light * escaping_share(origin, sampled.l); } else { path.steady += light; }
        }

        if !glass && ends_at(at, origin, throughput, hit.distance) { break; }

        if glass {
            let disperses = material.dispersion > 0.0 && material.refraction > 1.0;
            if disperses && is_white { place = spectral_place(random_float()); }
            let ior = select(material.refraction, dispersed_ior(material.refraction, material.dispersion, place), disperses);
            let scattered = sample_glass(at, tint, select(select(0.0, 1.0 / ior, ior > 0.0), ior, inside));
            direction = scattered.l;
            throughput *= scattered.weight;
            let within = inside || dot(outward, direction) < 0.0;  // all but a reflection off the outside
            if disperses && within && is_white {
                throughput *= spectral_color(place);
                is_white = false;
            }
            sees_through = sees_through && within;
            pdf = 0.0;
            origin = offset_point(here.triangle, hit.weights, outward * sign(dot(outward, direction)));
        } else {
            direction = sample_brdf(at, lobes);
            pdf = brdf_pdf(at, lobes, direction);
            let is_blocked = !is_open_to(surface, outward, direction);
            if pdf <= 0.0 || (is_blocked && !settings.rebounds) { break; }
            sees_through = false;
            throughput *= reflected(at, direction) / pdf;
            if pdf < 2.0 { least_roughness = settings.caustic_blur; }
            if is_blocked {
                direction = reflect(direction, outward);
                pdf = 0.0;
            }
            if HAS_DIFFUSE_TRANSMISSION && dot(direction, outward) < 0.0 { origin = offset_point(here.triangle, hit.weights, -outward); }
        }
        let survival = select(min(largest_of(throughput), 0.95), f32(largest_of(throughput) > 0.0), bounce < ROULETTE_START);
        if random_float() >= survival { break; }
        throughput /= survival;
    }
    return path;
}
