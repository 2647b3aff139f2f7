// What `lay_out.wgsl` and `assemble.wgsl` share: the point that a thread is for, as it lies at rest.
// Either `land/ground.wgsl` goes with it, or `level.wgsl`.

// Normals come from differences over this much of the object's size.
const STEP = 0.001;

// A leaf needs its three points, the root of each, and two for the angle at its root. It needs them
// again as it would lie on the nearer stack.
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

struct Site {
    instance: Instance,
    // Within the instance.
    number: u32,
    spot: Spot,
    color: vec4f,
    // The spot and its two neighbours, and which way each lies.
    rest: mat3x3f,
    ways: vec2f,
}

fn site_of(point: u32) -> Site {
    var site: Site;
    site.instance = instances[instance_of(point)];
    site.number = (job.first + point) % job.points_each;
    let piece = pieces[site.instance.piece];
    let columns = job.cells.x + 1u;
    let cell = vec2f(vec2u(site.number % columns, site.number / columns)) / max(vec2f(job.cells), vec2f(1.0));

    site.spot = grid_spot(piece, cell);
    site.color = vec4f(1.0);
    if piece.form == MESH {
        site.spot = mesh_spot(mesh[site.number]);
        site.color = mesh[site.number].color;
    }
    site.ways = select(vec2f(1.0), vec2f(-1.0), site.spot.uv > vec2f(0.5));
    site.rest = neighbourhood(piece, site.spot, site.ways);
    if OUTDOORS && piece.side == LAND {
        site.rest = land_neighbourhood(site.instance, f32(job.cells.x), cell);
        site.ways = vec2f(1.0);
        site.spot.uv = site.rest[0].xz / piece.size.xz + 0.5;
        // The land's own space is the world's, at the ground's level.
        site.instance.origin *= vec3f(0.0, 1.0, 0.0);
    }
    return site;
}

fn deformed(sample: u32) -> vec3f {
    return samples[sample].position;
}

// The part of a resting point that lies beyond a leaf's hinge.
fn beyond_hinge(piece: Piece, rest: vec3f) -> f32 {
    return max(rest.x - piece.hinge, 0.0);
}

// How much a leaf makes up for a shader that does not lie flat on the nearer stack.
fn landing(piece: Piece) -> f32 {
    return 1.0 - smoothstep(0.0, 0.25, piece.progress) + smoothstep(0.5, 1.0, piece.progress);
}
