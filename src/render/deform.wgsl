// Calls the user's `deform`, once in each thread. This is all that a save compiles, so it does no more.

@compute @workgroup_size(64)
fn deform_samples(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= job.count * job.samples_each || samples[id.x].instance == UNUSED {
        return;
    }
    let sample = samples[id.x];
    let instance = instances[sample.instance];
    let piece = &pieces[instance.piece];
    let axes = piece.axes;
    let is_mesh = piece.form == MESH;
    let rest = &mesh[select(0u, sample.number, is_mesh)];
    // The land's own space is the world's, at the ground's level.
    let is_land = piece.side == LAND;
    let scale = vec3f(length(axes[0]) * sign(determinant(axes)), length(axes[1]), length(axes[2]));
    let vertex = Vertex(
        sample.position,
        select(vec3f(0.0, 1.0, 0.0), rest.normal, is_mesh),
        sample.uv,
        select(vec4f(1.0), rest.color, is_mesh),
        piece.size - vec3f(piece.hinge, 0.0, 0.0),
        select(instance.origin, vec3f(0.0), is_land),
        mat3x3f(axes[0] / scale.x, axes[1] / scale.y, axes[2] / scale.z),
        scale,
        instance.index,
        instance_random(instance),
    );
    samples[id.x].position = effect_deform(vertex, sample.words_at);
}
