// The deform pass out of doors: where the vertices of the ground are at rest.

const OUTDOORS = true;

// A vertex of one square of the ground. Toward the squares of twice the size, every other row and
// column slides onto its neighbour, so the two meet without a crack (Strugar's CDLOD).
fn ground_place(corner: vec2f, side: f32, cells: f32, cell: vec2f) -> vec2f {
    let index = round(cell * cells);
    let farness = land_distance(corner + index * side / cells) / (2.0 * world.ground_detail * side);
    let slid = index - (index % 2.0) * saturate((farness - 0.87) / 0.12);
    return clamp(corner + slid * side / cells, world.ground.xy, world.ground.zw);
}

// A vertex and its two neighbours, which are about as far off as the next vertices.
fn land_neighbourhood(square: Instance, cells: f32, cell: vec2f) -> mat3x3f {
    let place = ground_place(square.origin.xz, square.side, cells, cell);
    let step = max(land_distance(place) / (4.0 * cells), 0.25);
    return mat3x3f(on_ground(place), on_ground(place + vec2f(step, 0.0)), on_ground(place + vec2f(0.0, step)));
}

// Where the world curls up, a cell is a chord above it. Sunk by this much, it covers nothing that lies there.
fn ground_sag(unbent: vec3f, placed: Oriented, neighbourhood: mat3x3f) -> f32 {
    let widest_cell = max(2.3 * (neighbourhood[1].x - neighbourhood[0].x), 1.0);
    var rise = 0.0;
    var step = vec3f(widest_cell, 0.0, 0.0);
    for (var side = 0u; side < 4u; side++) {
        rise += dot(bend(unbent + step) - placed.position, placed.normal);
        step = vec3f(-step.z, 0.0, step.x);
    }
    // Any more, and far trees would float.
    return clamp(rise / 8.0, 0.0, 0.05);
}
