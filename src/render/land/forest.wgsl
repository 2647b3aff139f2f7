// What the passes of a forest share. `records.rs` has the same structs.

const MAX_SPECIES = 8u;
// A cell is this many slots a side, and a slot holds one tree or none.
const CELL_SIDE = 8u;
const CELL_SLOTS = 64u;
// The level of detail after all meshes.
const IMPOSTOR = 4u;
const QUADS_PER_INSTANCE = 64u;

const CULLS = 1u;
const CASTS = 2u;
const DENSITY_TILES = 4u;
const BEHIND_GROUND = 8u;

struct Species {
    size: vec3f,
    radius: f32,
    // The largest that each level of detail may be on screen. Negative for those that it lacks.
    largest: vec4f,
    outline: vec2f,
    middle: f32,
    first_bin: u32,
    // The sway mask at its foot, its middle and its top.
    sway: vec3f,
    // Far above it, if it has no leaves.
    lowest_leaf: f32,
}

struct Forest {
    species: array<Species, MAX_SPECIES>,
    tints: array<vec4f, 4>,
    density: Drape,
    origin: vec3f,
    spacing: f32,
    scales: vec2f,
    distance: f32,
    // Where the first trees give way to wider ones.
    thinning: f32,
    clearing: f32,
    glades: f32,
    padding: f32,
    impostor_pixels: f32,
    show_through: f32,
    roughness: f32,
    occlusion: f32,
    // Zero for an endless forest.
    columns: u32,
    count: u32,
    seed: u32,
    words_at: u32,
    species_count: u32,
    cell_count: u32,
    bins_per_view: u32,
    flags: u32,
    // The side of one view of an impostor.
    view_texels: f32,
}

struct Tree {
    // A ball around it, as it is drawn.
    centre: vec3f,
    radius: f32,
    // Before the bend.
    foot: vec3f,
    index: u32,
    // Half floats: where its three axes go, then its yaw, its width and its height.
    axes: array<vec2u, 3>,
    tint: u32,
    // Bytes: its species, its coarser level of detail, the share that is drawn at that level, and a bit
    // for each view that follows the camera's levels.
    state: u32,
}

// One indirect draw: the trees that one view sees as one mesh, or as impostors.
struct Bin {
    index_count: u32,
    instance_count: u32,
    unused: vec2u,
    first_instance: u32,
    level: u32,
    start: u32,
    // A second draw, of their bounds.
    outline_vertices: u32,
    length: u32,
    @size(220) outline_offsets: u32,
}

@group(1) @binding(0) var<uniform> forest: Forest;

fn tree_axes(tree: Tree) -> mat3x4f {
    return mat3x4f(
        vec4f(unpack2x16float(tree.axes[0].x), unpack2x16float(tree.axes[0].y)),
        vec4f(unpack2x16float(tree.axes[1].x), unpack2x16float(tree.axes[1].y)),
        vec4f(unpack2x16float(tree.axes[2].x), unpack2x16float(tree.axes[2].y)),
    );
}

fn tree_random(index: u32) -> f32 {
    return scramble(index + forest.seed);
}

// `pose` is the yaw, the width and the height.
fn tree_vertex(species: u32, foot: vec3f, pose: vec3f, index: u32) -> Vertex {
    var vertex: Vertex;
    vertex.size = forest.species[species].size;
    vertex.origin = foot;
    vertex.rotation = mat3x3f(cos(pose.x), 0.0, -sin(pose.x), 0.0, 1.0, 0.0, sin(pose.x), 0.0, cos(pose.x));
    vertex.scale = pose.yzy;
    vertex.index = index;
    vertex.random = tree_random(index);
    return vertex;
}

fn in_world(vertex: Vertex, position: vec3f) -> vec3f {
    return vertex.origin + vertex.rotation * (vertex.scale * position);
}
