// Says where `deform` is to be called for each point.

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

@compute @workgroup_size(64)
fn lay_out_samples(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= job.count {
        return;
    }
    let site = site_of(id.x);
    let piece = pieces[site.instance.piece];
    let keeps_uv = piece.form == MESH || piece.side == LAND;
    for (var number = 0u; number < job.samples_each; number++) {
        let position = sample_position(piece, site.rest, number % LEAF_SAMPLES);
        samples[id.x * job.samples_each + number] = Sample(
            position,
            site.instance.words_at + number / LEAF_SAMPLES * piece.word_count,
            select(position.xz / vec2f(piece.size.x - piece.hinge, piece.size.z) + vec2f(0.0, 0.5), site.spot.uv, keeps_uv),
            select(UNUSED, instance_of(id.x), number < sample_count(piece)),
            site.number,
        );
    }
}
