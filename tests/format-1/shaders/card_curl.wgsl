// A card peeled from its corner: a cylinder rolls across it, and the card wraps the cylinder.
// `angle` and `point` are as seen from the front: x to the right, and y up from the middle.

struct Params {
    /// Moves the cylinder on from `point` until the card has turned over. @range(0, 1) @grab
    progress: f32,
    /// Where the cylinder heads, in degrees: 90 is up, 180 left. @range(90, 180) @default(150) @grab
    angle: f32,
    /// Radius of the cylinder. @range(0.02, 1) @default(0.2)
    radius: f32,
    /// Where the cylinder starts. @range(-3, 3) @default(2, -1.4)
    point: vec2f,
    /// Roll up like a scroll, instead of folding back flat.
    roll: bool,
    /// The gap between the turns of a roll. @range(0, 0.1) @default(0.02)
    thickness: f32,
}

const PI = 3.14159265;

fn deform(v: Vertex, p: Params) -> vec3f {
    let heading = vec2f(cos(radians(p.angle)), sin(radians(p.angle)));
    let place = vec2f(v.position.x, -v.position.z);

    // How far the cylinder starts past the card's middle, and how far that is from a corner.
    let middle = dot(p.point - vec2f(v.size.x / 2.0, 0.0), heading);
    let corner = dot(v.size.xz / 2.0, abs(heading));
    let to_first_touch = max(-middle - corner, 0.0);
    let travel = mix(to_first_touch, max(PI * p.radius + corner - middle, 0.0), p.progress);

    let passed = dot(p.point - place, heading) + travel;
    if passed <= 0.0 {
        return v.position;
    }
    let curled = curl(passed, middle + corner + travel, p);
    let moved = place + (passed - curled.x) * heading;
    return vec3f(moved.x, curled.y, -moved.y);
}

// How far behind the cylinder's axis, and how high, is paper that it has `passed` by this much.
// The first corner that it met has been passed by `tip`.
fn curl(passed: f32, tip: f32, p: Params) -> vec2f {
    if !p.roll && passed >= PI * p.radius {
        return vec2f(PI * p.radius - passed, 2.0 * p.radius);
    }
    // A roll is a spiral, with `radius` at its core and `thickness` more for each turn.
    let growth = select(0.0, p.thickness / PI, p.roll);
    let outer = sqrt(p.radius * p.radius + growth * tip);
    let radius = sqrt(p.radius * p.radius + growth * (tip - passed));
    let a = 2.0 * passed / (outer + radius);
    return vec2f(radius * sin(a), outer - radius * cos(a));
}
