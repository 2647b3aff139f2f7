// Runs the user's `deform` and `bend` on everything but trees. Every pass, probe and export reads what
// this writes.

override OUTDOORS: bool;

struct Job {
    cells: vec2u,
    first_instance: u32,
    points_each: u32,
    points: u32,
}

struct RestVertex {
    position: vec3f,
    u: f32,
    normal: vec3f,
    v: f32,
    color: vec4f,
}

@group(1) @binding(0) var<uniform> job: Job;
@group(1) @binding(1) var<storage, read_write> points: array<Point>;
// The bits of how far the farthest caster reaches, in shadow extents.
@group(1) @binding(2) var<storage, read_write> shadow_reach: atomic<u32>;
@group(1) @binding(3) var<storage, read> mesh: array<RestVertex>;

// Normals come from differences over this much of the object's size.
const STEP = 0.001;

// A leaf needs its three points, the root of each, and two for the angle at its root.
const LEAF_SAMPLES = 8u;

fn mesh_spot(rest: RestVertex) -> Spot {
    let ways = tangents(rest.normal);
    return Spot(rest.position, ways[0], ways[1], vec2f(rest.u, rest.v));
}

// A spot and its two neighbours. They lie inward, as a shader need not hold beyond the edges.
fn neighbourhood(piece: Piece, spot: Spot, ways: vec2f) -> mat3x3f {
    let across_edge = piece.side != FACE && piece.side != POINT;
    let sheet = vec2f(piece.size.x, select(piece.size.z, 100.0, across_edge));
    let steps = STEP * ways * select(sheet, vec2f(length(piece.size)), piece.form == MESH);
    return mat3x3f(spot.position, spot.position + spot.along * steps.x, spot.position + spot.down * steps.y);
}

// The same for the land, with neighbours as far off as the next vertices are.
fn land_neighbourhood(square: Instance, cell: vec2f) -> mat3x3f {
    let rows = square.world_from_object;
    let place = ground_place(vec2f(rows[0].w, rows[2].w), rows[0].x, f32(job.cells.x), cell);
    let step = max(land_distance(place) / (4.0 * f32(job.cells.x)), 0.25);
    return mat3x3f(on_ground(place), on_ground(place + vec2f(step, 0.0)), on_ground(place + vec2f(0.0, step)));
}

fn instance_vertex(instance: Instance, piece: Piece) -> Vertex {
    let axes = linear_part(instance);
    var vertex: Vertex;
    vertex.normal = vec3f(0.0, 1.0, 0.0);
    vertex.color = vec4f(1.0);
    vertex.size = piece.size - vec3f(piece.hinge, 0.0, 0.0);
    vertex.origin = vec4f(0.0, 0.0, 0.0, 1.0) * instance.world_from_object;
    vertex.scale = vec3f(length(axes[0]) * sign(determinant(axes)), length(axes[1]), length(axes[2]));
    vertex.rotation = mat3x3f(axes[0] / vertex.scale.x, axes[1] / vertex.scale.y, axes[2] / vertex.scale.z);
    vertex.index = instance.index;
    vertex.random = instance_random(instance);
    return vertex;
}

// How much a leaf makes up for a shader that does not lie flat on the nearer stack.
fn landing(piece: Piece) -> f32 {
    return 1.0 - smoothstep(0.0, 0.25, piece.progress) + smoothstep(0.5, 1.0, piece.progress);
}

fn sample_count(piece: Piece) -> u32 {
    if piece.form == FLEXIBLE {
        return select(1u, 2u, landing(piece) > 0.0) * LEAF_SAMPLES;
    }
    return select(0u, 3u, piece.form <= MESH);
}

fn sample_position(piece: Piece, rest: mat3x3f, number: u32) -> vec3f {
    let point = select(select(rest[2], rest[1], number % 3u == 1u), rest[0], number % 3u == 0u);
    if number >= 6u {
        return vec3f(f32(number - 6u) * STEP * piece.size.x, 0.0, 0.0);
    }
    return vec3f(select(select(beyond_hinge(piece, point), point.x, piece.form <= MESH), 0.0, number >= 3u), point.yz);
}

struct Carried {
    turn: f32,
    points: mat3x3f,
}

// The sheet as seen from its own root.
fn from_root(samples: ptr<function, array<vec3f, 16>>, first: u32) -> Carried {
    let turn = turn_of(samples[first + 7u] - samples[first + 6u]);
    return Carried(turn, mat3x3f(
        turned(samples[first] - samples[first + 3u], -PI * turn),
        turned(samples[first + 1u] - samples[first + 4u], -PI * turn),
        turned(samples[first + 2u] - samples[first + 5u], -PI * turn),
    ));
}

fn bound_leaf(piece: Piece, rest: mat3x3f, samples: ptr<function, array<vec3f, 16>>) -> mat3x3f {
    var carried = Carried(piece.progress, mat3x3f(
        vec3f(beyond_hinge(piece, rest[0]), 0.0, 0.0),
        vec3f(beyond_hinge(piece, rest[1]), 0.0, 0.0),
        vec3f(beyond_hinge(piece, rest[2]), 0.0, 0.0),
    ));
    if piece.form == FLEXIBLE {
        let flying = from_root(samples, 0u);
        let landed = from_root(samples, LEAF_SAMPLES);
        let weight = landing(piece);
        carried.turn = saturate(flying.turn + weight * (round(piece.progress) - landed.turn));
        carried.points = flying.points + weight * (carried.points - landed.points);
    }
    return mat3x3f(
        bind(piece, rest[0], carried.turn, carried.points[0]),
        bind(piece, rest[1], carried.turn, carried.points[1]),
        bind(piece, rest[2], carried.turn, carried.points[2]),
    );
}

// White where lengths are kept, full red where they grow by 5%, and full blue where they shrink so.
fn stretch_color(rest: mat3x3f, moved: mat3x3f) -> vec4f {
    let along = (moved[1] - moved[0]) / distance(rest[1], rest[0]);
    let down = (moved[2] - moved[0]) / distance(rest[2], rest[0]);
    let mean = (dot(along, along) + dot(down, down)) / 2.0;
    let spread = length(vec2f(dot(along, along) - mean, dot(along, down)));
    let strains = saturate(vec2f(sqrt(mean + spread) - 1.0, 1.0 - sqrt(max(mean - spread, 0.0))) / 0.05);
    return vec4f(mix(mix(vec3f(1.0), vec3f(0.0, 0.15, 0.9), strains.y), vec3f(0.9, 0.02, 0.0), strains.x), 1.0);
}

fn widen_shadows(position: vec3f) {
    let from_centre = abs((view.sun_from_world * vec4f(position, 1.0)).xyz / view.shadow_extent);
    // A little over, so that the edge of the map stays empty.
    let reach = 1.01 * max(from_centre.x, max(from_centre.y, from_centre.z));
    if reach > 1.0 {
        atomicMax(&shadow_reach, bitcast<u32>(min(reach, 32.0)));
    }
}

@compute @workgroup_size(64)
fn deform_points(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= job.points {
        return;
    }
    var instance = instances[job.first_instance + id.x / job.points_each];
    let number = id.x % job.points_each;
    let piece = pieces[instance.piece];
    let cell = vec2f(vec2u(number % (job.cells.x + 1u), number / (job.cells.x + 1u))) / max(vec2f(job.cells), vec2f(1.0));

    var spot = grid_spot(piece, cell);
    if piece.form == MESH {
        spot = mesh_spot(mesh[number]);
    }
    var ways = select(vec2f(1.0), vec2f(-1.0), spot.uv > vec2f(0.5));
    var rest = neighbourhood(piece, spot, ways);
    if OUTDOORS && piece.side == LAND {
        rest = land_neighbourhood(instance, cell);
        ways = vec2f(1.0);
        spot.uv = rest[0].xz / piece.size.xz + 0.5;
        // The land's own space is the world's, at the ground's level.
        instance.world_from_object = mat3x4f(vec4f(1.0, 0.0, 0.0, 0.0), instance.world_from_object[1], vec4f(0.0, 0.0, 1.0, 0.0));
    }
    var vertex = instance_vertex(instance, piece);
    if piece.form == MESH {
        vertex.normal = mesh[number].normal;
        vertex.color = mesh[number].color;
    }
    let keeps_uv = piece.form == MESH || (OUTDOORS && piece.side == LAND);

    // One call in a loop, so that the driver compiles the user's code once.
    var samples: array<vec3f, 16>;
    for (var sample = 0u; sample < sample_count(piece); sample++) {
        vertex.position = sample_position(piece, rest, sample % LEAF_SAMPLES);
        vertex.uv = select(vertex.position.xz / vertex.size.xz + vec2f(0.0, 0.5), spot.uv, keeps_uv);
        samples[sample] = effect_deform(vertex, instance.words_at + sample / LEAF_SAMPLES * piece.word_count);
    }
    var moved = mat3x3f(samples[0], samples[1], samples[2]);
    if piece.form > MESH {
        moved = bound_leaf(piece, rest, &samples);
    }

    if view.inspection == STRETCH {
        vertex.color = select(vec4f(1.0), stretch_color(rest, moved), piece.form <= FLEXIBLE);
    }
    var position = vec4f(moved[0], 1.0) * instance.world_from_object;
    let axes = linear_part(instance);
    let area = cross(axes * (moved[2] - moved[0]), axes * (moved[1] - moved[0])) * ways.x * ways.y;
    var normal = direction_or(area, vec3f(0.0, 1.0, 0.0));
    if OUTDOORS {
        let placed = bent(position, normal);
        position = placed.position;
        normal = placed.normal;
    }
    let shade = vec2f(normal.z, select(1.0, leaf_shade(piece, spot.position, moved[0]), piece.form > MESH));
    points[instance.first_point + number] =
        Point(position, pack4x8unorm(vertex.color), vec2u(pack2x16snorm(normal.xy), pack2x16snorm(shade)), spot.uv);
    if !OUTDOORS && (piece.flags & CASTS_SHADOW) != 0u {
        widen_shadows(position);
    }
}
