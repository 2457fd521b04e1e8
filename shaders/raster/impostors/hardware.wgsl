// Draws a list of cards with the hardware rasteriser, each as a rectangle whose fragments give their own depth.
#import raster/impostors/atlas
#import raster/impostors/listed

// The members of a `ProjectedCard` that its fragments need.
struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) center: vec3f,
    @location(1) @interpolate(flat, either) across: vec4f,  // w here and in `down` holds `toward`
    @location(2) @interpolate(flat, either) down: vec4f,
    @location(3) @interpolate(flat, either) nearer: vec3f,
    @location(4) @interpolate(flat, either) further: vec3f,
    @location(5) @interpolate(flat, either) rows: vec3u,
}

struct Written {
    @builtin(frag_depth) z: f32,
    @location(0) id: u32,
}

struct WrittenHalves {
    @builtin(frag_depth) z: f32,
    @location(0) halves: vec2u,
}

@vertex
fn card_vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let card = listed_card(index / 6u);
    let is_high = ((vec2u(0x1au, 0x34u) >> vec2u(index % 6u)) & vec2u(1u)) != vec2u(0u);  // a bit for each corner
    let corner = vec2f(select(card.low, card.high + 1, is_high)) / vec2f(u.raster_target.size);
    let own = card.projection;
    return Varyings(
        vec4f((2.0 * corner - 1.0) * vec2f(1.0, -1.0), 0.5, 1.0),
        own.center,
        vec4f(own.across, card.toward.x),
        vec4f(own.down, card.toward.y),
        own.nearer,
        own.further,
        card.rows,
    );
}

fn fragment_of(card: Varyings, index: u32) -> Fragment {
    let projection = Projection(card.center, card.across.xyz, card.down.xyz, card.nearer, card.further);
    return fragment_at(vec2u(card.clip.xy), index, projection, vec2f(card.across.w, card.down.w), card.rows);
}

@fragment
fn write_id(card: Varyings) -> Written {
    let found = fragment_of(card, 0u);
    if found.z == 0.0 { discard; }
    return Written(found.z, found.id);
}

// Under MSAA this runs for each sample, and stores the id as raster/hardware_multisampled does.
@fragment
fn write_halves(card: Varyings, @builtin(sample_index) index: u32) -> WrittenHalves {
    let found = fragment_of(card, index);
    if found.z == 0.0 { discard; }
    return WrittenHalves(found.z, vec2u(found.id & 0xffffu, found.id >> 16u));
}

@fragment
fn write_depth(card: Varyings) -> @builtin(frag_depth) f32 {
    let found = fragment_of(card, 0u);
    if found.z == 0.0 { discard; }
    return found.z;
}
