// The world is a log that rolls under the camera: curved ahead and behind, straight to the sides.

import builtin::constants::PI;
import builtin::curvature::{arc, curvature};

struct Params {
    /// In metres. Below zero the world curls up, and zero is flat. @range(-500, 500) @default(200)
    radius: f32,
    /// The way it rolls, in degrees from -z. @range(-180, 180)
    heading: f32,
}

fn bend(position: vec3f, p: Params) -> vec3f {
    let ahead = vec2f(-sin(radians(p.heading)), -cos(radians(p.heading)));
    let forward = dot(position.xz - frame.eye.xz, ahead);
    // Past the far side, everything shrinks to a line.
    var curved = vec2f(0.0, -2.0 * p.radius);
    if abs(forward * curvature(p.radius)) <= PI {
        curved = arc(forward, position.y, p.radius);
    }
    let xz = position.xz + ahead * (curved.x - forward);
    return vec3f(xz.x, curved.y, xz.y);
}
