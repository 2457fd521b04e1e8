// Traces a photon from each texel of the sun's view that has glass, by ray marching the layers of glass and the
// receivers (image-space caustics; Wyman and Davis 2006). It is refracted at every boundary, with Fresnel transmittance
// and total internal reflection, and absorbed by Beer-Lambert's law. All is in map space.
#import effects/caustics/boundary
#import effects/caustics/photon
#import effects/caustics/receivers
#import lib/dispersion

const MOST_STEPS = 192;
const LONGEST_STRIDE = max(f32(CAUSTIC_SIDE) / 128.0, 2.0);  // across the map, in texels
const PAST = 0.05;  // a step ends this far beyond the surface that it aims for
const CONTACT = 1.0;  // glass that is this close to a receiver passes its light on to it, as if the two were wet
const FAINTEST = 1e-3;

// A photon on its way.
struct Flight {
    point: vec3f,
    direction: vec3f,
    light: vec3f,
    material: u32,  // of the medium that it is in, or AIR
    color: vec3f,  // what that medium's faces let through
}

fn ior_of(material: u32, channel: i32) -> f32 {
    if material == AIR { return 1.0; }
    return dispersed_ior(materials[material].refraction, materials[material].dispersion, f32(channel - CHANNELS / 2));
}

// How far a ray can go before it is past the next surface in its own texel, or has moved `stride` across the map.
fn step_length(point: vec3f, direction: vec3f, stride: f32) -> f32 {
    let texel = texel_of(point);
    var reach = stride / max(length(direction.xy), 1e-5);
    for (var layer = 0; layer < LAYERS; layer++) {
        let shell = shell_at(texel, layer);
        if shell.front >= NO_SURFACE || abs(direction.z) < 1e-5 { break; }
        let ahead = (vec2f(shell.front, shell.back) - point.z) / direction.z;
        let limits = select(vec2f(reach), ahead + PAST, ahead > vec2f(0.0));
        reach = min(reach, min(limits.x, limits.y));
    }
    for (var layer = 0; layer < RECEIVERS; layer++) {
        let receiver = receiver_at(texel, layer);
        let closing = direction.z - dot(receiver.slope, direction.xy);
        let above = -beyond_receiver(receiver, point);
        if closing > 1e-5 && above > 0.0 && above < reach * closing { reach = above / closing + PAST; }
    }
    return reach;
}

// The share of the way from `start` to `end` at which a receiver is met, or more than 1 if none is.
fn share_to_receiver(start: vec3f, end: vec3f) -> f32 {
    var nearest = 2.0;
    for (var layer = 0; layer < RECEIVERS; layer++) {
        let receiver = receiver_at(texel_of(end), layer);
        let beyond = vec2f(beyond_receiver(receiver, start), beyond_receiver(receiver, end));
        if beyond.y < 0.0 || beyond.x >= min(beyond.y, receiver_tolerance(receiver.slope)) { continue; }
        let share = saturate(beyond.x / (beyond.x - beyond.y));
        let met = mix(start, end, share);
        // The plane goes on where the surface may not.
        if receiver_under(texel_of(met), met, 0.0) >= 0 { nearest = min(nearest, share); }
    }
    return nearest;
}

// Takes a photon through a boundary, or reflects it there totally. `beyond` is a point on the far side, and `normal`
// faces the photon.
fn crossed(before: Flight, normal: vec3f, beyond: vec3f, channel: i32) -> Flight {
    var flight = before;
    let medium = medium_at(beyond);
    if any(normal != vec3f(0.0)) {
        let bent = refract(flight.direction, normal, ior_of(flight.material, channel) / ior_of(medium.material, channel));
        if all(bent == vec3f(0.0)) {
            flight.direction = reflect(flight.direction, normal);
            return flight;
        }
        // Between two volumes the indices are close, and next to nothing is reflected.
        if flight.material == AIR && medium.material != AIR { flight.light *= fresnel_transmittance(medium.material, -dot(flight.direction, normal)); }
        if flight.material != AIR && medium.material == AIR { flight.light *= fresnel_transmittance(flight.material, -dot(bent, normal)); }
        flight.direction = normalize(bent);
    }
    flight.light *= flight.color;
    flight.color = vec3f(1.0);
    flight.material = medium.material;
    if medium.material != AIR {
        let shell = shell_at(texel_of(beyond), medium.layer);
        flight.color = shell.color;
        flight.light *= shell.color * shell.clarity;
    }
    return flight;
}

// A photon that has just passed the front of the nearest glass at a texel.
fn launched(texel: vec2i, shell: Shell, channel: i32) -> Flight {
    let normal = shell_normal(texel, 0, false);
    let own = select(vec3f(1.0), vec3f(vec3i(0, 1, 2) == vec3i(channel)), CHANNELS == 3);
    let entered = shell.alpha * shell.color * shell.clarity * fresnel_transmittance(shell.material, abs(normal.z));
    var flight = Flight(vec3f(vec2f(texel) + 0.5, shell.front), vec3f(0.0, 0.0, 1.0), own * entered * textureLoad(entering, texel, 0).rgb, AIR, vec3f(1.0));
    if shell.back > shell.front {
        // A shading normal may lean away from the sun at a silhouette.
        flight.direction = normalize(refract(flight.direction, normalize(vec3f(normal.xy, min(normal.z, -1e-3))), 1.0 / ior_of(shell.material, channel)));
        flight.material = shell.material;
        flight.color = shell.color;
    }
    return flight;
}

fn traced(texel: vec2i, channel: i32) -> Photon {
    let shell = shell_at(texel, 0);
    if shell.front >= NO_SURFACE { return Photon(); }
    var flight = launched(texel, shell, channel);
    // Two rough faces deflect light by about √2 (n - 1) alpha at the median, which is a disc of √2 times that radius.
    let spread = length(vec2f(sun_spread(), 2.0 * (ior_of(shell.material, channel) - 1.0) * shell.roughness * shell.roughness));
    var blur = 0.0;
    var stride = 1.0;
    for (var step = 0; step < MOST_STEPS && largest_of(flight.light) > FAINTEST; step++) {
        let start = flight.point;
        var end = start + flight.direction * step_length(start, flight.direction, stride);
        var boundary = Boundary();
        var beyond = end;
        var crosses = medium_at(end).material != flight.material;
        if crosses {
            let ends = bracket(start, end, flight.material);
            boundary = boundary_between(ends, flight.direction, flight.material);
            beyond = ends[1];
            // Texels are steps, so a ray that is leaving a sloping face can seem to cross it again.
            crosses = dot(boundary.normal, flight.direction) <= 0.0;
            if crosses { end = boundary.point; }
        }
        let reached = end + flight.direction * select(0.0, CONTACT, crosses);
        let share = share_to_receiver(start, reached);
        flight.point = select(end, mix(start, reached, share), share <= 1.0);
        let texels = dot(flight.point - start, flight.direction);
        // A volume spreads light about as if from its middle.
        blur += spread * texels * select(0.5, 1.0, flight.material == AIR);
        if flight.material != AIR { flight.light *= exp(-materials[flight.material].absorption * max(texels, 0.0) * map_texel_metres()); }
        if !is_in_map(texel_of(flight.point)) || flight.point.z < 0.0 { break; }
        if share <= 1.0 { return Photon(flight.point, flight.light * flight.color, blur); }
        stride = select(min(1.5 * stride, LONGEST_STRIDE), 1.0, crosses);
        if crosses { flight = crossed(flight, boundary.normal, beyond, channel); }
    }
    return Photon();
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let texel = vec2i(id.xy);
    if is_in_map(texel) { photons[photon_index(texel, i32(id.z))] = packed_photon(traced(texel, i32(id.z))); }
}
