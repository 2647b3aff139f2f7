// The deform pass indoors, where nothing bends and there is no land to compile.

const OUTDOORS = false;

fn bent(position: vec3f, normal: vec3f) -> Oriented {
    return Oriented(position, normal);
}

fn land_neighbourhood(square: Instance, cells: f32, cell: vec2f) -> mat3x3f {
    return mat3x3f();
}

fn ground_sag(unbent: vec3f, placed: Oriented, neighbourhood: mat3x3f) -> f32 {
    return 0.0;
}
