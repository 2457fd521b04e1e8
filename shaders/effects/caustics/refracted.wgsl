// Implements interfaces/sun_caustics for the caustics node.
#import effects/caustics/lookup

fn sun_refracted(position: vec3f) -> vec3f {
    return caustic_sample(position).refracted;
}
