// The land: its hills, its bend and its air. `records.rs` has the same structs.

const MAX_CASCADES = 4u;
// How far toward the sun and away from it a cascade reaches, beyond its radius.
const SHADOW_DEPTH = 1000.0;
// A square of the ground starts to turn into the next size at this share of the distance where it ends.
const GROUND_MORPH = 0.87;

// Takes x and z to a map's uv.
struct Drape {
    scale: vec2f,
    offset: vec2f,
}

struct World {
    // Of the viewpoint that culls. Its eye is `frame.eye`.
    cull_from_world: mat4x4f,
    // The middle of each in the sun's space, and its radius.
    cascades: array<vec4f, MAX_CASCADES>,
    // How far ahead of the viewpoint each ends.
    cascade_ends: vec4f,
    // Of the camera that draws.
    eye: vec3f,
    distance: f32,
    zenith: vec3f,
    // For each metre.
    haze: f32,
    horizon: vec3f,
    clouds: f32,
    // From below and from above.
    ambient_tints: array<vec3f, 2>,
    hills: Drape,
    // The corners of the ground.
    ground: vec4f,
    // The lowest and the highest that it gets.
    relief: vec2f,
    hill_height: f32,
    altitude: f32,
    cascade_count: u32,
    bend_at: u32,
    // How much sun reaches the ground beyond the last cascade.
    distant_sun: f32,
    ground_detail: f32,
}

@group(0) @binding(7) var<uniform> world: World;
@group(0) @binding(8) var heights: texture_2d<f32>;

// A quadratic B-spline through the repeating map, as `Map::at` reads it.
fn height_at(place: vec2f) -> f32 {
    if world.hill_height == 0.0 {
        return 0.0;
    }
    let size = textureDimensions(heights);
    let texel = fract(place * world.hills.scale + world.hills.offset) * vec2f(size);
    let t = fract(texel);
    let weights = mat3x2f((1.0 - t) * (1.0 - t) / 2.0, 0.5 + t * (1.0 - t), t * t / 2.0);
    var height = 0.0;
    for (var tap = 0u; tap < 9u; tap++) {
        let at = (vec2u(texel) + size + vec2u(tap % 3u, tap / 3u) - 1u) % size;
        height += weights[tap % 3u].x * weights[tap / 3u].y * textureLoad(heights, at, 0).r;
    }
    return height * world.hill_height;
}

fn on_ground(place: vec2f) -> vec3f {
    return vec3f(place.x, height_at(place), place.y);
}

// From the eye, before the bend, as `Tiling` measures it.
fn land_distance(place: vec2f) -> f32 {
    return length(vec3f(place - frame.eye.xz, world.altitude));
}

fn bend(position: vec3f) -> vec3f {
    return effect_bend(position, world.bend_at);
}

fn bent(position: vec3f, normal: vec3f) -> Oriented {
    // Any shorter, and the step would drown in the rounding of a far position.
    let steps = tangents(normal) * max(0.001 * distance(position, frame.eye), 0.05);
    let moved = bend(position);
    let area = cross(bend(position + steps[1]) - moved, bend(position + steps[0]) - moved);
    return Oriented(moved, direction_or(area, normal));
}
