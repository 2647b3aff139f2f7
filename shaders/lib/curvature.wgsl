// import builtin::curvature::arc;
// For bends. A radius of zero means flat, and a negative one curls upward.

fn curvature(radius: f32) -> f32 {
    return radius / max(radius * radius, 1e-6);
}

// sin(x) / x. A GPU's sine is too coarse near zero for a large radius.
fn sinc(x: f32) -> f32 {
    let square = x * x;
    return select(sin(x) / x, 1.0 - square / 6.0 * (1.0 - square / 20.0), square < 0.04);
}

// Where a point ends up, forward and up, when the ground under it is wrapped round a circle.
fn arc(forward: f32, height: f32, radius: f32) -> vec2f {
    let angle = forward * curvature(radius);
    let half = sinc(angle / 2.0);
    let drop = angle * half * half / 2.0;
    return vec2f((forward + height * angle) * sinc(angle), height - (forward + height * angle) * drop);
}
