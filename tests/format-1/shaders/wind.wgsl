// Wind, with gusts that travel across the forest. Vertex colour r says how much a point sways, and g
// how much it flutters. `phase` is only multiplied by hundredths, which keeps it smooth for ever.

import builtin::constants::TAU;

struct Params {
    /// From a calm to a gale. @range(0, 2) @default(0.3)
    strength: f32,
    /// Where it blows to, in degrees from +x toward -z. @range(-180, 180) @default(20)
    direction: f32,
    /// @range(0, 5) @default(1)
    speed: f32,
    /// From a steady wind to gusts with lulls between. @range(0, 1) @default(0.8)
    gustiness: f32,
    /// Metres from one gust to the next. @range(10, 400) @default(80)
    gust_size: f32,
    /// How much the leaves tremble. @range(0, 3) @default(1)
    flutter: f32,
    /// @integral(speed)
    phase: f32,
}

/// A pattern of gusts to use instead, white where they blow. It is four gusts wide, and moves to its right.
var gusts: texture_2d<f32>;

fn heading(degrees: f32) -> vec3f {
    return vec3f(cos(radians(degrees)), 0.0, -sin(radians(degrees)));
}

// How hard it blows at a point, from 0 to 1.
fn gust(point: vec3f, p: Params) -> f32 {
    let on_land = point + frame.anchor;
    let place = vec2f(dot(on_land, heading(p.direction)), dot(on_land, heading(p.direction - 90.0))) / max(p.gust_size, 0.1);
    if textureDimensions(gusts).x > 1u {
        return textureSampleLevel(gusts, repeating, vec2f(place.x - 0.8 * p.phase / TAU, place.y) / 4.0, 0.0).r;
    }
    let at = TAU * place;
    let front = sin(at.x - 0.8 * p.phase + 1.4 * sin(0.43 * at.y + 0.11 * p.phase));
    let swell = sin(0.37 * at.x + 0.29 * at.y - 0.33 * p.phase);
    return smoothstep(-0.7, 1.4, front + 0.5 * swell);
}

fn deform(v: Vertex, p: Params) -> vec3f {
    let downwind = heading(p.direction);
    let across = heading(p.direction - 90.0);
    let force = p.strength * mix(0.6, 0.15 + 1.2 * gust(v.origin, p), p.gustiness);

    // Small plants give way more, and swing faster.
    let size = max(v.size.y, 1e-3);
    let give = inverseSqrt(size * v.scale.y + 1.5);
    let swing = round(90.0 + 200.0 * give + 40.0 * v.random) / 100.0 * p.phase + 40.0 * v.random;
    let lean = downwind * (1.0 + 0.4 * sin(swing)) + across * 0.25 * sin(swing + 0.37 * p.phase);
    let trunk = lean * v.rotation * give * v.position.y;

    // These depend on nothing but the place and the masks, so no seam can open.
    let at = v.position / size;
    let bob = sin(2.9 * p.phase + dot(at, vec3f(9.0, 5.0, 7.0)) + 17.0 * v.random);
    let branch = (vec3f(0.0, 0.3, 0.0) + 0.15 * downwind * v.rotation) * bob * length(v.position.xz);
    let leaf = sin(vec3f(7.1, 9.3, 8.2) * p.phase + 45.0 * (at.yzx + at.zxy)) * 0.016 * size * p.flutter;

    let moved = v.position + force * ((trunk + branch) * v.color.r + leaf * v.color.g);
    // Each point keeps its distance from the root, so the tree bends without stretching.
    return moved * sqrt((dot(v.position, v.position) + 1e-12) / (dot(moved, moved) + 1e-12));
}

// A gust turns leaves over, and their undersides are paler.
fn surface(s: Surface, p: Params) -> Surface {
    var out = s;
    out.color *= 1.0 + min(abs(p.strength), 0.6) * p.gustiness * (gust(s.position, p) - 0.35);
    return out;
}
