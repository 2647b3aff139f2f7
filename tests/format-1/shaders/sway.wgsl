// The classic tree sway: vertices move along their normals. Vertex colour r masks the sway and g the
// flutter. All trees move in step, and hard edges crack; `wind` does not have those flaws.

struct Params {
    /// In metres. @range(0, 2) @default(0.3)
    strength: f32,
    /// @range(0, 5) @default(1)
    speed: f32,
    /// How quickly the motion varies across a tree. @range(0, 20) @default(1)
    frequency: f32,
    /// @integral(speed)
    phase: f32,
}

fn deform(v: Vertex, p: Params) -> vec3f {
    let s = (v.position.x + v.position.z) * p.frequency;
    let sway = sin(0.01 * s + p.phase) * v.color.r;
    let flutter = 0.3 * sin(0.15 * s + 1.5 * p.phase) * v.color.g;
    return v.position + v.normal * p.strength * (sway + flutter);
}
