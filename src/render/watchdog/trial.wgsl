// Runs `surface` on a thousand places of an object, to see what it does. Nothing is drawn.

struct Trial {
    tree_size: vec3f,
    tree_at: u32,
    first_instance: u32,
    // None, for a forest.
    instances: u32,
    points_each: u32,
}

@group(1) @binding(0) var<uniform> trial: Trial;
@group(1) @binding(1) var<storage, read> points: array<Point>;

@vertex
fn trial_corner(@builtin(vertex_index) number: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(number, number >> 1u) & vec2u(1u)) * 4.0 - 1.0, 0.0, 1.0);
}

// Each square of four pixels is one place, so that `surface` can take derivatives.
fn place_of(pixel: vec2f) -> u32 {
    return 16u * dot(vec2u(pixel) / 2u, vec2u(1u, 64u));
}

fn instance_of(pixel: vec2f) -> u32 {
    return trial.first_instance + hashed(place_of(pixel)) % trial.instances;
}

fn nudge(pixel: vec2f) -> vec2f {
    return 0.001 * vec2f(vec2u(pixel) % 2u);
}

// Each is above 0 and below 1.
fn shares(seed: u32) -> vec3f {
    return 0.01 + 0.98 * vec3f(scramble(seed), scramble(seed + 1u), scramble(seed + 2u));
}

fn on_piece(pixel: vec2f) -> Surface {
    let seed = place_of(pixel);
    let instance = instances[instance_of(pixel)];
    let a = points[instance.first_point + hashed(seed + 1u) % trial.points_each];
    let b = points[instance.first_point + hashed(seed + 2u) % trial.points_each];
    let c = points[instance.first_point + hashed(seed + 3u) % trial.points_each];
    let drawn = shares(seed + 4u);
    let weights = drawn / dot(drawn, vec3f(1.0));
    let normal = direction_or(normal_and_shade_of(a).xyz, vec3f(0.0, 1.0, 0.0));
    let position = mat3x3f(a.position, b.position, c.position) * weights + 0.001 * drawn;

    // Only the side that faces the eye is ever drawn.
    let is_facing = dot(normal, frame.eye - a.position) > 0.0;
    var place: Surface;
    place.uv = mix(mat3x2f(a.uv, b.uv, c.uv) * weights, drawn.xy + nudge(pixel), 0.02);
    place.front = is_facing != ((pieces[instance.piece].flags & MIRRORED) != 0u);
    place.normal = select(-normal, normal, is_facing);
    place.position = position + tangents(normal) * nudge(pixel) * max(length(position), 1.0);
    place.size = pieces[instance.piece].size;
    place.index = instance.index;
    place.random = instance_random(instance);
    return place;
}

// Trees exist only while they are drawn, so this is a likely place on one near the camera.
fn on_tree(pixel: vec2f) -> Surface {
    let seed = place_of(pixel);
    let within = shares(seed) + nudge(pixel).xyx;
    let foot = (frame.eye + 100.0 * shares(seed + 3u) - 50.0) * vec3f(1.0, 0.0, 1.0);
    var place: Surface;
    place.uv = within.xy;
    place.front = true;
    place.normal = normalize(within - 0.5);
    place.position = foot + within * trial.tree_size;
    place.size = trial.tree_size;
    place.index = seed;
    place.random = scramble(seed + 6u);
    return place;
}

@fragment
fn try_surface(@builtin(position) pixel: vec4f) {
    var given = on_tree(pixel.xy);
    var at = trial.tree_at;
    if trial.instances > 0u {
        given = on_piece(pixel.xy);
        at = instances[instance_of(pixel.xy)].words_at;
    }
    given.color = vec3f(0.6, 0.5, 0.4);
    given.alpha = 1.0;
    given.roughness = 0.5;
    let result = effect_surface(given, at);
    let others = vec3f(result.alpha, result.roughness, 0.0);
    vet(given.position, abs(result.color) + abs(result.emission) + abs(others), effect_surface_mark);
}
