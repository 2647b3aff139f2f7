// What every pass reads. `records.rs` has the same structs.

const TAU = 6.2831853;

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
// One square of a ground that follows the camera.
const LAND = 6u;

const BACKED = 1u;
const MARGIN = 2u;
const CASTS_SHADOW = 4u;
const MIRRORED = 8u;

const NORMALS = 2u;
const STRETCH = 3u;
const MASKS = 4u;
const LEVELS = 5u;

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
    // Indoors the size of things, and out of doors the side of a cascade in texels.
    scale: f32,
    inspection: u32,
    // 0 for the camera, and then one for each cascade.
    number: u32,
    focal_length: f32,
    lowest: f32,
    // The middle and half the side of a square that holds all the shadows in view, down to `lowest`.
    @size(64) shadow_focus: vec3f,
}

struct Rest {
    root: vec2f,
    rise: f32,
    arch: f32,
}

struct Piece {
    axes: mat3x3f,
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
    origin: vec3f,
    // In metres, for a square of the land.
    side: f32,
    piece: u32,
    index: u32,
    words_at: u32,
    first_point: u32,
}

struct Oriented {
    position: vec3f,
    normal: vec3f,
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

fn packed(normal_and_shade: vec4f) -> vec2u {
    return vec2u(pack2x16snorm(normal_and_shade.xy), pack2x16snorm(normal_and_shade.zw));
}

fn normal_and_shade_of(point: Point) -> vec4f {
    return vec4f(unpack2x16snorm(point.normal_and_shade.x), unpack2x16snorm(point.normal_and_shade.y));
}

fn hashed(seed: u32) -> u32 {
    var bits = (seed ^ (seed >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits ^ (bits >> 16u);
}

fn scramble(seed: u32) -> f32 {
    return f32(hashed(seed) >> 8u) / 16777216.0;
}

// From 0 to 1, with hills and hollows about 1 apart.
fn smooth_noise(at: vec2f) -> f32 {
    let cell = dot(vec2u(vec2i(floor(at))), vec2u(1u, 7919u));
    let blend = smoothstep(vec2f(0.0), vec2f(1.0), fract(at));
    let upper = mix(scramble(cell), scramble(cell + 1u), blend.x);
    let lower = mix(scramble(cell + 7919u), scramble(cell + 7920u), blend.x);
    return mix(upper, lower, blend.y);
}

fn direction_or(way: vec3f, otherwise: vec3f) -> vec3f {
    return select(otherwise, normalize(way), dot(way, way) > 1e-36);
}

// Two ways along a surface. The second crossed with the first is its normal.
fn tangents(normal: vec3f) -> mat2x3f {
    let aside = select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), abs(normal.z) > 0.7);
    let along = normalize(cross(normal, aside));
    return mat2x3f(along, cross(along, normal));
}

fn instance_random(instance: Instance) -> f32 {
    return scramble(instance.index + pieces[instance.piece].seed);
}
