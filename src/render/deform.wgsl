// Runs the user's `deform`, once in each thread. This is all that a save compiles, so it does no more.

fn instance_vertex(instance: Instance, piece: Piece) -> Vertex {
    let axes = linear_part(instance);
    var vertex: Vertex;
    vertex.size = piece.size - vec3f(piece.hinge, 0.0, 0.0);
    vertex.origin = vec4f(0.0, 0.0, 0.0, 1.0) * instance.world_from_object;
    vertex.scale = vec3f(length(axes[0]) * sign(determinant(axes)), length(axes[1]), length(axes[2]));
    vertex.rotation = mat3x3f(axes[0] / vertex.scale.x, axes[1] / vertex.scale.y, axes[2] / vertex.scale.z);
    vertex.index = instance.index;
    vertex.random = instance_random(instance);
    return vertex;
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

@compute @workgroup_size(64)
fn deform_samples(@builtin(global_invocation_id) id: vec3u) {
    let site = site_of(min(id.x / job.samples_each, job.count - 1u));
    let piece = pieces[site.instance.piece];
    let number = id.x % job.samples_each;
    if id.x >= job.count * job.samples_each || number >= sample_count(piece) {
        return;
    }
    var vertex = instance_vertex(site.instance, piece);
    vertex.position = sample_position(piece, site.rest, number % LEAF_SAMPLES);
    vertex.normal = cross(site.spot.down, site.spot.along);
    vertex.color = site.color;
    let keeps_uv = piece.form == MESH || piece.side == LAND;
    vertex.uv = select(vertex.position.xz / vertex.size.xz + vec2f(0.0, 0.5), site.spot.uv, keeps_uv);
    samples[id.x] = effect_deform(vertex, site.instance.words_at + number / LEAF_SAMPLES * piece.word_count);
}
