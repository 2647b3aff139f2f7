// What every pass reads. `records.rs` has the same structs.

const SHEET = 0u;
const MESH = 1u;
const FLEXIBLE = 2u;
const STIFF = 3u;
const BLOCK = 4u;

const FACE = 0u;
const HEAD = 1u;
const TAIL = 2u;
const FORE = 3u;
const INNER = 4u;
const POINT = 5u;

const BACKED = 1u;
const MARGIN = 2u;
const CASTS_SHADOW = 4u;

const NORMALS = 2u;
const STRETCH = 3u;

struct View {
    clip_from_world: mat4x4f,
    // In metres, with z toward the sun.
    sun_from_world: mat4x4f,
    to_sun: vec3f,
    softness: f32,
    sun: vec3f,
    ambient: f32,
    // Half the size of the box that the shadow map covers, unless a caster reaches out of it.
    shadow_extent: vec3f,
    scale: f32,
    inspection: u32,
}

struct Rest {
    root: vec2f,
    rise: f32,
    arch: f32,
}

struct Piece {
    size: vec3f,
    form: u32,
    near: Rest,
    far: Rest,
    color: vec4f,
    // Roughness, show-through, grain, cutoff.
    finish: vec4f,
    grain_from_uv: vec4f,
    front_from_uv: mat3x2f,
    back_from_uv: mat3x2f,
    layers: vec2u,
    // The radius of the corners at x = 0, and of the others.
    corners: vec2f,
    offsets: vec2f,
    point: vec2f,
    hinge: f32,
    progress: f32,
    floor: f32,
    gutter: f32,
    side: u32,
    flags: u32,
    word_count: u32,
    seed: u32,
}

struct Instance {
    // Multiplies a row vector.
    world_from_object: mat3x4f,
    piece: u32,
    index: u32,
    words_at: u32,
    first_point: u32,
}

// A deformed vertex, in the world.
struct Point {
    position: vec3f,
    color: u32,
    normal_and_shade: vec2u,
    uv: vec2f,
}

@group(0) @binding(4) var<uniform> view: View;
@group(0) @binding(5) var<storage, read> pieces: array<Piece>;
@group(0) @binding(6) var<storage, read> instances: array<Instance>;

fn scramble(seed: u32) -> f32 {
    var bits = (seed ^ (seed >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return f32((bits ^ (bits >> 16u)) >> 8u) / 16777216.0;
}

fn instance_random(instance: Instance) -> f32 {
    return scramble(instance.index + pieces[instance.piece].seed);
}

fn linear_part(instance: Instance) -> mat3x3f {
    let rows = instance.world_from_object;
    return transpose(mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz));
}
