// The classic page roll: the part nearest the spine wraps a cylinder, and the rest follows its
// tangent. The page never lands on the other side; paper.wgsl does.

struct Params {
    /// How much of the page is on the cylinder. @range(0, 1) @grab
    progress: f32,
    /// Radius of the roll. 0.6 of the width suits most pages. @range(0.1, 2) @default(0.7)
    radius: f32,
}

fn deform(v: Vertex, p: Params) -> vec3f {
    let rolled = min(v.position.x, p.progress * v.size.x);
    let rest = v.position.x - rolled;
    let a = rolled / p.radius;
    let x = p.radius * sin(a) + rest * cos(a);
    let y = p.radius * (1.0 - cos(a)) + rest * sin(a);
    return vec3f(x, y, v.position.z);
}
