// Puts trees in the cells that can be seen, measures each through the user's `deform` and `bend`,
// and lists them for each draw. The lists keep the order of the cells: nearest first, and the same
// on every run.

struct Cell {
    corner: vec2f,
    // That of its corner, in slots of its own level. Each level up, a slot is twice as wide.
    slot: vec2i,
    level: u32,
    views: u32,
}

@group(1) @binding(1) var<storage, read_write> trees: array<Tree>;
@group(1) @binding(2) var<storage, read_write> lists: array<u32>;
@group(1) @binding(3) var<storage, read_write> bins: array<Bin>;
@group(1) @binding(4) var<storage, read_write> cells: array<Cell>;
// How much of `lists` is taken. Then, for each bin and cell, a bit for each slot.
@group(1) @binding(5) var<storage, read_write> marks: array<atomic<u32>>;
@group(1) @binding(6) var density: texture_2d<f32>;

// Two levels of detail share the pixels over this much of the distance.
const FADE = 0.1;
// A shadow hides more than a picture does, so its impostors may be this much larger.
const SHADOW_LENIENCE = 2.5;
const SELF_SHADOW_TEXELS = 64.0;

// A tree's own position, as its shader moves it.
fn probed(tree: Vertex, position: vec3f, normal: vec3f, masks: vec2f) -> vec3f {
    var vertex = tree;
    vertex.position = position;
    vertex.normal = normal;
    vertex.color = vec4f(masks, 0.0, 1.0);
    return effect_deform(vertex, forest.words_at);
}

// How many times the trees at this distance have thinned to a quarter, and how far into the next time they are.
fn thinned(away: f32) -> vec2f {
    let times = max(floor(log2(away / forest.thinning)) + 1.0, 0.0);
    return vec2f(times, smoothstep(0.7, 1.0, away / forest.thinning / exp2(times)));
}

@compute @workgroup_size(64)
fn survey(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= forest.cell_count {
        return;
    }
    let cell = cells[id.x];
    let side = forest.spacing * f32(CELL_SIDE << cell.level);
    let place = cell.corner + side / 2.0;

    // The box that the trees stay in before the bend, going by some that might stand here.
    var low = vec3f(0.0);
    var high = vec3f(0.0);
    for (var probe = 0u; probe < 4u * forest.species_count; probe++) {
        let species = forest.species[probe / 4u];
        let tree = tree_vertex(probe / 4u, on_ground(place), vec3f(0.0, forest.scales.yy), id.x + probe);
        let way = vec3f(f32(probe & 1u) - 0.5, f32(probe & 2u) - 1.0, 0.0);
        let rest = vec3f(0.0, species.middle, 0.0) + way * vec3f(2.0 * species.radius, species.size.y / 2.0, 0.0);
        let moved = probed(tree, rest, normalize(way), vec2f(1.0));
        vet(rest, moved, effect_deform_mark);
        let slack = distance(moved, rest) + 0.25 * species.size.y;
        let reach = length(moved.xz) + slack;
        low = min(low, vec3f(-reach, moved.y - slack, -reach));
        high = max(high, vec3f(reach, moved.y + slack, reach));
    }
    let widest = exp2(thinned(land_distance(place) + side).x) * select(1.0, 2.0, forest.thinning < forest.distance);
    let scale = forest.scales.y * vec3f(widest, 1.0, widest);
    let middle = vec3f(place.x, forest.origin.y + dot(world.relief, vec2f(0.5)), place.y) + scale * (low + high) / 2.0;
    let half = (vec3f(side, world.relief.y - world.relief.x, side) + scale * (high - low)) / 2.0;

    // A ball around the bent box, padded by the second differences.
    let centre = bend(middle);
    vet(middle, centre, effect_bend_mark);
    var radius = 0.0;
    for (var pair = 0u; pair < 13u; pair++) {
        let step = half * (vec3f(vec3u(pair % 3u, pair / 3u % 3u, pair / 9u)) - 1.0);
        let ends = mat2x3f(bend(middle + step) - centre, bend(middle - step) - centre);
        radius = max(radius, max(length(ends[0]), length(ends[1])) + length(ends[0] + ends[1]) / 2.0);
    }
    let all = select(1u, (2u << world.cascade_count) - 1u, (forest.flags & CASTS) != 0u);
    cells[id.x].views = views_of(centre, radius + forest.padding, all);
}

fn slot_hash(slot: vec2i, salt: u32) -> u32 {
    return hashed(u32(slot.x) + hashed(u32(slot.y) + hashed(forest.seed + salt)));
}

// The quarter of a slot whose tree stands for all four in the distance.
fn heir(slot: vec2i, level: u32) -> vec2i {
    let bits = slot_hash(slot, level);
    return 2 * slot + vec2i(vec2u(bits & 1u, bits >> 1u & 1u));
}

// From 0 to 1: the chance of a tree here.
fn fertility(place: vec2f, slot: vec2i) -> f32 {
    let uv = place * forest.density.scale + forest.density.offset;
    let size = vec2f(textureDimensions(density));
    let texel = min(select(saturate(uv), fract(uv), (forest.flags & DENSITY_TILES) != 0u) * size, size - 1.0);
    let wooded = smooth_noise(vec2f(slot) / 9.0 + f32(forest.seed % 997u));
    let in_glade = 1.0 - smoothstep(-0.08, 0.08, wooded - mix(0.15, 0.85, forest.glades));
    let is_cleared = distance(place, forest.origin.xz) < forest.clearing;
    return textureLoad(density, vec2u(texel), 0).r * f32(!is_cleared) * (1.0 - in_glade * saturate(20.0 * forest.glades));
}

fn level_for(species: u32, pixels: f32) -> u32 {
    let fitting = dot(step(vec4f(pixels), forest.species[species].largest), vec4f(0.0, 1.0, 1.0, 1.0));
    return select(u32(fitting), IMPOSTOR, pixels < forest.impostor_pixels);
}

fn mark(tree: u32, view: u32, species: u32, level: u32) {
    let bin = view * forest.bins_per_view + select(forest.species[species].first_bin + level, 0u, level == IMPOSTOR);
    atomicOr(&marks[1u + 2u * bin * forest.cell_count + tree / 32u], 1u << (tree % 32u));
}

// Measures a tree that stands as `vertex` says, and marks it for the views that see it.
fn measure(number: u32, vertex: Vertex, kind: u32, yaw: f32, tint: vec3f, among: u32) {
    let species = forest.species[kind];
    let half = vec3f(species.radius, max(species.size.y / 2.0, 0.1 * species.radius), species.radius);
    // Its foot, middle and top, and two points to the side of its middle.
    var points: array<vec3f, 5>;
    for (var probe = 0u; probe < 5u; probe++) {
        let way = vec3f(f32(probe == 3u), select(f32(probe) - 1.0, 0.0, probe > 2u), f32(probe == 4u));
        let rest = vec3f(0.0, species.middle, 0.0) + way * half;
        let normal = select(vec3f(0.0, 1.0, 0.0), way, probe > 2u);
        points[probe] = bend(in_world(vertex, probed(vertex, rest, normal, vec2f(species.sway[u32(way.y + 1.0)], 0.0))));
    }
    let centre = (points[0] + 2.0 * points[1] + points[2]) / 4.0;
    let axes = mat3x3f((points[3] - points[1]) / half.x, (points[2] - points[0]) / (2.0 * half.y), (points[4] - points[1]) / half.z);
    if all(points[0] == points[2]) && all(points[0] == points[3]) {
        return;
    }
    let stretch = max(length(axes[1]), max(length(axes[0]), length(axes[2])));
    let radius = 1.1 * stretch * length(species.outline) + 4.0 * distance(centre, points[1]) + forest.padding;
    let views = views_of(centre, radius, among);
    if views == 0u {
        return;
    }

    let size = 2.0 * species.outline.y * length(axes[1]);
    let pixels = size * view.focal_length / distance(centre, frame.eye);
    let level = level_for(kind, pixels);
    let finer = level_for(kind, pixels * (1.0 + FADE));
    let limit = select(species.largest[level % IMPOSTOR], forest.impostor_pixels, level == IMPOSTOR);
    let share = select(saturate((limit / pixels - 1.0) / FADE), 1.0, level == finer);
    // A mesh shades its own leaves, where the map is fine enough to show that.
    var following = 1u;
    for (var seer = 0u; seer <= world.cascade_count; seer++) {
        let texels = size * view.scale / (2.0 * world.cascades[(seer - 1u) % MAX_CASCADES].w);
        let least = level_for(kind, texels / SHADOW_LENIENCE);
        following |= u32(least == IMPOSTOR && texels > SELF_SHADOW_TEXELS) << seer;
        if (views >> seer & 1u) != 0u {
            let follows = (following >> seer & 1u) != 0u;
            mark(number, seer, kind, select(least, level, follows));
            mark(number, seer, kind, select(least, finer, follows));
        }
    }
    trees[number] = Tree(
        centre,
        radius,
        vertex.origin,
        vertex.index,
        array(halves(axes[0], yaw), halves(axes[1], vertex.scale.x), halves(axes[2], vertex.scale.y)),
        pack4x8unorm(vec4f(sqrt(tint) / 2.0, 0.0)),
        kind | level << 8u | u32(255.0 * share) << 16u | following << 24u,
    );
}

fn halves(three: vec3f, last: f32) -> vec2u {
    return vec2u(pack2x16float(three.xy), pack2x16float(vec2f(three.z, last)));
}

@compute @workgroup_size(CELL_SLOTS)
fn plant(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let cell = cells[group.x];
    if cell.views == 0u {
        return;
    }
    // The slots nearest the eye come first.
    let is_before_eye = cell.corner + forest.spacing * f32((CELL_SIDE / 2u) << cell.level) < frame.eye.xz;
    let own = cell.slot + vec2i(vec2u(lane % CELL_SIDE, lane / CELL_SIDE) ^ (vec2u(is_before_eye) * (CELL_SIDE - 1u)));
    var slot = own;
    for (var level = cell.level; level > 0u; level--) {
        slot = heir(slot, level);
    }
    let bits = slot_hash(slot, 0u);
    var index = bits;
    if forest.columns > 0u {
        index = u32(slot.y) * forest.columns + u32(slot.x);
        if any(vec2u(slot) >= vec2u(forest.columns)) || index >= forest.count {
            return;
        }
    }
    let dice = unpack4x8unorm(hashed(bits + 1u));
    let more_dice = unpack4x8unorm(hashed(bits + 2u));
    let jitter = (dice.xy - 0.5) * select(0.86, 0.0, forest.count == 1u);
    let place = cell.corner + forest.spacing * (vec2f(slot - (cell.slot << vec2u(cell.level))) + 0.5 + jitter);

    // In the distance three of four trees shrink away, and the fourth widens to cover as much.
    let away = land_distance(place);
    let thinning = thinned(away);
    let rank = f32(cell.level) + f32(all(heir(own >> vec2u(1u), cell.level + 1u) == own));
    let stays = rank > thinning.x || rank > f32(cell.level);
    let left = select(sqrt(1.0 - thinning.y), 1.0, stays) * (1.0 - smoothstep(0.85, 1.0, away / forest.distance));
    if rank < thinning.x || left == 0.0 || 0.998 * dice.z + 0.001 >= fertility(place, slot) {
        return;
    }
    let height = mix(forest.scales.x, forest.scales.y, more_dice.x) * left;
    let width = height * exp2(thinning.x) * select(1.0, sqrt(1.0 + 3.0 * thinning.y), stays);

    // Species and tints gather in stands.
    let stand = smooth_noise(vec2f(slot) / 14.0 + 31.0);
    let kind = u32(fract(1.3 * stand + 0.55 * more_dice.y) * 0.999 * f32(forest.species_count));
    let shade = 2.999 * mix(more_dice.z, smooth_noise(vec2f(slot) / 6.0), 0.35);
    let tint = mix(forest.tints[u32(shade)], forest.tints[u32(shade) + 1u], fract(shade)).rgb;
    let yaw = TAU * dice.w;
    let foot = on_ground(place) + vec3f(0.0, forest.origin.y, 0.0);
    measure(group.x * CELL_SLOTS + lane, tree_vertex(kind, foot, vec3f(yaw, width, height), index), kind, yaw, tint, cell.views);
}

const LISTERS = 256u;
var<workgroup> counts: array<u32, LISTERS>;

// One workgroup for each bin turns its marks into a list.
@compute @workgroup_size(LISTERS)
fn list(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let words = 2u * forest.cell_count;
    let base = 1u + group.x * words;
    let run = min(vec2u(lane, lane + 1u) * ((words + LISTERS - 1u) / LISTERS), vec2u(words));
    var count = 0u;
    for (var word = run.x; word < run.y; word++) {
        count += countOneBits(atomicLoad(&marks[base + word]));
    }
    counts[lane] = count;
    workgroupBarrier();
    if lane == 0u {
        var total = 0u;
        for (var other = 0u; other < LISTERS; other++) {
            total += counts[other];
        }
        var start = atomicAdd(&marks[0], total);
        let each = select(1u, QUADS_PER_INSTANCE, bins[group.x].level == IMPOSTOR);
        bins[group.x].instance_count = (total + each - 1u) / each;
        bins[group.x].start = start;
        bins[group.x].length = total;
        for (var other = 0u; other < LISTERS; other++) {
            let own = counts[other];
            counts[other] = start;
            start += own;
        }
    }
    workgroupBarrier();
    var next = counts[lane];
    for (var word = run.x; word < run.y && count > 0u; word++) {
        for (var bits = atomicLoad(&marks[base + word]); bits != 0u; bits &= bits - 1u) {
            lists[next] = 32u * word + firstTrailingBit(bits);
            next++;
        }
    }
}
