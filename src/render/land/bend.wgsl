// Applies the world's `bend` to the points that have been assembled. A kernel of its own is quick to
// compile.

// Where the world curls up, a cell is a chord above it. Sunk by this much, it covers nothing that lies there.
fn ground_sag(unbent: vec3f, placed: Oriented) -> f32 {
    let widest_square = land_distance(unbent.xz) / (GROUND_MORPH * world.ground_detail);
    var rise = 0.0;
    var step = vec3f(max(widest_square / f32(job.cells.x), 1.0), 0.0, 0.0);
    for (var side = 0u; side < 4u; side++) {
        rise += dot(bend(unbent + step) - placed.position, placed.normal);
        step = vec3f(-step.z, 0.0, step.x);
    }
    // Any more, and far trees would float.
    return clamp(rise / 8.0, 0.0, 0.05);
}

@compute @workgroup_size(64)
fn bend_points(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= job.count {
        return;
    }
    let instance = instances[instance_of(id.x)];
    let point = &points[instance.first_point + (job.first + id.x) % job.points_each];
    let unbent = point.position;
    let normal_and_shade = normal_and_shade_of(*point);
    var placed = bent(unbent, normalize(normal_and_shade.xyz));
    vet(unbent, placed.position, effect_bend_mark);
    if pieces[instance.piece].side == LAND {
        placed.position -= ground_sag(unbent, placed) * placed.normal;
    }
    point.position = placed.position;
    point.normal_and_shade = packed(vec4f(placed.normal, normal_and_shade.w));
}
