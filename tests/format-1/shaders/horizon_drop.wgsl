// The classic curved world: things sink with the square of their distance. Far trees lean, since
// nothing turns; `globe` does not have that flaw.

import builtin::curvature::curvature;

struct Params {
    /// In metres. Below zero the world rises, and zero is flat. @range(-8000, 8000) @default(3000)
    radius: f32,
    /// Where the drop begins. @range(0, 500) @default(50)
    falloff_start: f32,
    /// Where it has its full strength. @range(0, 1000) @default(300)
    falloff_end: f32,
}

fn bend(position: vec3f, p: Params) -> vec3f {
    let d = distance(position.xz, frame.eye.xz);
    var falloff = 1.0;
    if p.falloff_end > p.falloff_start {
        falloff = smoothstep(p.falloff_start, p.falloff_end, d);
    }
    return position - vec3f(0.0, falloff * d * d * curvature(p.radius) / 2.0, 0.0);
}
