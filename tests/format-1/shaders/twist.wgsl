// Twists anything about its x axis: a sheet, or a mesh with enough triangles.

struct Params {
    /// Whole turns from end to end. @range(-2, 2) @default(0.5) @grab
    turns: f32,
}

fn deform(v: Vertex, p: Params) -> vec3f {
    let angle = 6.2831853 * p.turns * v.position.x / v.size.x;
    let across = v.position.yz * cos(angle) + vec2f(-v.position.z, v.position.y) * sin(angle);
    return vec3f(v.position.x, across);
}
