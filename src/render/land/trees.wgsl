// Draws the trees of one bin as meshes, and lights them and their impostors alike.

@group(1) @binding(1) var<storage, read> trees: array<Tree>;
@group(1) @binding(2) var<storage, read> lists: array<u32>;
@group(1) @binding(3) var<uniform> bin: Bin;

// A species' pictures, or the colours of the impostors.
@group(3) @binding(0) var pictures: texture_2d_array<f32>;

// What is the same over a whole tree: its index, its state, its tint, and how much sun reaches its part of the world.
alias Facts = vec4u;
// In the state. Looking a species up for each pixel is slow.
const HAS_LEAVES = 0x80000000u;

fn facts_of(tree: Tree) -> Facts {
    let up = normalize(tree_axes(tree)[1].xyz);
    let state = tree.state | select(0u, HAS_LEAVES, forest.species[tree.state & 255u].lowest_leaf < 1e30);
    return Facts(tree.index, state, tree.tint, bitcast<u32>(smoothstep(-0.35, -0.05, dot(up, view.to_sun))));
}

// One pixel of a tree, before its shader and the light.
struct Spot {
    color: vec4f,
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    masks: vec2f,
    openness: f32,
    leafiness: f32,
}

fn tree_surface(spot: Spot, facts: Facts) -> Surface {
    let is_bark = spot.leafiness == 0.0 && (facts.y & HAS_LEAVES) != 0u;
    let tint = select(2.0 * unpack4x8unorm(facts.z).rgb, vec3f(1.0), is_bark);
    var surface: Surface;
    surface.uv = spot.uv;
    surface.front = true;
    surface.position = spot.position;
    surface.normal = spot.normal;
    surface.size = forest.species[facts.y & 255u].size;
    surface.index = facts.x;
    surface.random = tree_random(facts.x);
    surface.color = spot.color.rgb * tint * tint;
    surface.alpha = 1.0;
    surface.roughness = forest.roughness;
    surface = effect_surface(surface, forest.words_at);
    surface.alpha = saturate(surface.alpha) * spot.color.a;
    return surface;
}

struct Covered {
    @location(0) color: vec4f,
    @builtin(sample_mask) mask: u32,
}

fn level_color() -> vec3f {
    return array(vec3f(0.9, 0.1, 0.1), vec3f(0.9, 0.6, 0.05), vec3f(0.1, 0.7, 0.1), vec3f(0.6, 0.1, 0.8), vec3f(0.1, 0.3, 0.9))[bin.level];
}

// While a tree changes level, each sample belongs to one of the two.
fn own_samples(facts: Facts, pixel: vec2f) -> u32 {
    let coarser = (1u << u32(4.0 * f32(facts.y >> 16u & 255u) / 255.0 + 0.999 * pixel_noise(pixel))) - 1u;
    return select(~coarser, coarser, (facts.y >> 8u & 255u) == bin.level);
}

fn casts_shadow(spot: Spot, facts: Facts, texel: vec2f) -> bool {
    let follows = (facts.y >> (24u + view.number) & 1u) != 0u;
    let sample = dot(vec2u(texel) % 2u, vec2u(1u, 2u));
    return tree_surface(spot, facts).alpha > 0.45 && (!follows || (own_samples(facts, texel) >> sample & 1u) != 0u);
}

fn covered_samples(surface: Surface, facts: Facts, pixel: vec2f, salt: u32) -> u32 {
    let mask = coverage_mask(surface.alpha, salt) & own_samples(facts, pixel);
    if mask == 0u {
        discard;
    }
    return mask;
}

fn tree_inspected(spot: Spot, facts: Facts, pixel: vec2f, salt: u32) -> Covered {
    let mask = covered_samples(tree_surface(spot, facts), facts, pixel, salt);
    switch view.inspection {
        case NORMALS: { return Covered(normal_color(spot.normal), mask); }
        case MASKS: { return Covered(vec4f(spot.masks, 0.0, 1.0), mask); }
        case LEVELS: { return Covered(vec4f(level_color() * (0.3 + 0.7 * spot.openness), 1.0), mask); }
        default: { return Covered(vec4f(vec3f(0.2 + 0.6 * spot.openness), 1.0), mask); }
    }
}

fn tree_pixel(spot: Spot, facts: Facts, pixel: vec2f, salt: u32) -> Covered {
    let surface = tree_surface(spot, facts);
    let mask = covered_samples(surface, facts, pixel, salt);
    let openness = mix(1.0, spot.openness, forest.occlusion);
    // An impostor's shadow lacks the specks that leaves cast on each other.
    let unspeckled = 1.0 - select(0.0, 0.16, bin.level == IMPOSTOR) * spot.leafiness;
    let distant = saturate(1.15 * openness * sqrt(openness)) / unspeckled;
    let sun = bitcast<f32>(facts.w) * unspeckled * sunlight(spot.position, spot.normal, distant);
    // Leaves glow when the sun is behind them, in a deeper shade of their own colour.
    let against = saturate(dot(normalize(spot.position - world.eye), view.to_sun));
    let squareness = dot(spot.normal, view.to_sun);
    let glow = spot.leafiness * forest.show_through * (0.35 + 0.4 * saturate(-squareness) + against * against);
    let through = glow * (sun + 0.2 * openness) * sqrt(surface.color / max(surface.color.g, max(surface.color.r, 1e-3)));
    let color = shaded(surface, Daylight(sun, 0.15 + 0.85 * openness, squareness), view.sun * through, 1.0);
    return Covered(vec4f(color, 1.0), mask);
}

struct MeshVaryings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv_and_masks: vec4f,
    @location(3) color_and_openness: vec4f,
    @location(4) @interpolate(flat) facts: Facts,
    // The picture, the flags and a salt.
    @location(5) @interpolate(flat) numbers: vec3u,
}

fn deformed(tree: Vertex, position: vec3f) -> vec3f {
    var vertex = tree;
    vertex.position = position;
    return effect_deform(vertex, forest.words_at);
}

fn mesh_varyings(rest: TreeVertex, instance: u32, number: u32, is_lit: bool) -> MeshVaryings {
    let tree = trees[lists[bin.start + instance]];
    var vertex = tree_vertex(tree.state & 255u, tree.foot, transpose(tree_axes(tree))[3], tree.index);
    vertex.normal = rest.normal;
    vertex.uv = rest.uv;
    vertex.color = rest.masks;
    let moved = deformed(vertex, rest.position);
    var normal = rest.normal;
    if is_lit {
        let steps = tangents(rest.normal) * (0.001 * length(vertex.size));
        let area = cross(deformed(vertex, rest.position + steps[1]) - moved, deformed(vertex, rest.position + steps[0]) - moved);
        normal = direction_or(vertex.rotation * (area / vertex.scale), normal);
    }
    var placed = Oriented(bend(in_world(vertex, moved)), normal);
    if is_lit {
        placed = bent(in_world(vertex, moved), normal);
    }
    return MeshVaryings(
        view.clip_from_world * vec4f(placed.position, 1.0),
        placed.position,
        placed.normal,
        vec4f(rest.uv, rest.masks.rg),
        rest.color_and_openness,
        facts_of(tree),
        vec3u(rest.picture_and_flags, hashed(number)),
    );
}

@vertex
fn mesh_to_camera(rest: TreeVertex, @builtin(instance_index) instance: u32, @builtin(vertex_index) number: u32) -> MeshVaryings {
    return mesh_varyings(rest, instance, number, true);
}

@vertex
fn mesh_to_sun(rest: TreeVertex, @builtin(instance_index) instance: u32) -> MeshVaryings {
    return mesh_varyings(rest, instance, 0u, false);
}

fn mesh_spot(in: MeshVaryings) -> Spot {
    let paint = in.color_and_openness;
    let color = foliage_texel(pictures, in.uv_and_masks.xy, in.numbers.xy) * vec4f(paint.rgb * paint.rgb, 1.0);
    let normal = facing_normal(in.normal, normalize(world.eye - in.position));
    return Spot(color, in.position, normal, in.uv_and_masks.xy, in.uv_and_masks.zw, paint.a, f32(in.numbers.y & LEAF));
}

@fragment
fn mesh_pixel(in: MeshVaryings) -> Covered {
    return tree_pixel(mesh_spot(in), in.facts, in.clip.xy, in.numbers.z);
}

@fragment
fn mesh_inspected(in: MeshVaryings) -> Covered {
    return tree_inspected(mesh_spot(in), in.facts, in.clip.xy, in.numbers.z);
}

@fragment
fn mesh_shadow(in: MeshVaryings) {
    if !casts_shadow(mesh_spot(in), in.facts, in.clip.xy) {
        discard;
    }
}

const OUTLINE_SIDES = 24u;

// A ring that shows the ball by which a tree is culled.
@vertex
fn bounds_to_camera(@builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    let tree = trees[lists[bin.start + instance]];
    let angle = TAU * f32((vertex + 1u) / 2u) / f32(OUTLINE_SIDES);
    let offset = tangents(normalize(world.eye - tree.centre)) * vec2f(cos(angle), sin(angle));
    return view.clip_from_world * vec4f(tree.centre + tree.radius * offset, 1.0);
}

@fragment
fn bounds_pixel() -> @location(0) vec4f {
    return vec4f(level_color(), 1.0);
}
