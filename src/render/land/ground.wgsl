// The deform pass out of doors: where the vertices of the ground are at rest.

const OUTDOORS = true;

// A vertex of one square of the ground. Toward the squares of twice the size, every other row and
// column slides onto its neighbour, so the two meet without a crack (Strugar's CDLOD).
fn ground_place(corner: vec2f, side: f32, cells: f32, cell: vec2f) -> vec2f {
    let index = round(cell * cells);
    let farness = land_distance(corner + index * side / cells) / (2.0 * world.ground_detail * side);
    let slid = index - (index % 2.0) * saturate((farness - GROUND_MORPH) / 0.12);
    return clamp(corner + slid * side / cells, world.ground.xy, world.ground.zw);
}

// A vertex and its two neighbours, which are about as far off as the next vertices.
fn land_neighbourhood(square: Instance, cells: f32, cell: vec2f) -> mat3x3f {
    let place = ground_place(square.origin.xz, square.side, cells, cell);
    let step = max(land_distance(place) / (4.0 * cells), 0.25);
    return mat3x3f(on_ground(place), on_ground(place + vec2f(step, 0.0)), on_ground(place + vec2f(0.0, step)));
}
