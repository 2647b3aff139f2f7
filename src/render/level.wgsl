// The deform pass indoors, where there is no land to compile.

const OUTDOORS = false;

fn land_neighbourhood(square: Instance, cells: f32, cell: vec2f) -> mat3x3f {
    return mat3x3f();
}
