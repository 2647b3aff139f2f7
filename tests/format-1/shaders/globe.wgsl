// A planet under the camera: flat out to `start`, and a true sphere beyond.

import builtin::constants::PI;
import builtin::curvature::{arc, curvature};

struct Params {
    /// In metres. Below zero the world curls up, and zero is flat. @range(-5000, 10000) @default(3000)
    radius: f32,
    /// How far from the camera the ground stays flat. @range(0, 500) @default(50)
    start: f32,
}

fn bend(position: vec3f, p: Params) -> vec3f {
    let away = position.xz - frame.eye.xz;
    let beyond = length(away) - max(p.start, 0.0);
    if beyond <= 0.0 {
        return position;
    }
    // Past the far side, everything shrinks to a point.
    if beyond * abs(curvature(p.radius)) > PI {
        return vec3f(frame.eye.x, -2.0 * p.radius, frame.eye.z);
    }
    let curved = arc(beyond, position.y, p.radius);
    let xz = position.xz + normalize(away) * (curved.x - beyond);
    return vec3f(xz.x, curved.y, xz.y);
}
