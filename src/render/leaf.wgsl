// A leaf in a book. Its first strip is a hinge that the book bends, and the rest is carried on
// the hinge's end: a flat sheet, which is all that the user's shader sees.

const PI = 3.14159265;

// Eight-point Gauss-Legendre quadrature on 0..1: each node stands with its mirror image.
const NODES = vec4f(0.01985507, 0.10166676, 0.23723380, 0.40828268);
const WEIGHTS = vec4f(0.05061427, 0.11119052, 0.15685332, 0.18134189);

struct Hinge {
    near: Rest,
    far: Rest,
    // From 0, lying as `near`, to 1, lying as `far`.
    turn: f32,
    // How much further a hand bends its end.
    press: f32,
}

fn resting_angle(rest: Rest, s: vec4f) -> vec4f {
    // The arch's term sums to zero over the hinge, so it leaves the height alone.
    return (1.0 - s) * (1.0 - s) * (rest.rise + rest.arch * (1.0 - 4.0 * s));
}

fn hinge_angle(hinge: Hinge, s: vec4f) -> vec4f {
    return mix(resting_angle(hinge.near, s), PI - resting_angle(hinge.far, s), hinge.turn) + hinge.press * s * s;
}

// The point at s, from 0 to 1, along a hinge of unit length.
fn along_hinge(hinge: Hinge, s: f32) -> vec2f {
    let first = hinge_angle(hinge, s * NODES);
    let second = hinge_angle(hinge, s * (1.0 - NODES));
    return s * vec2f(dot(WEIGHTS, cos(first) + cos(second)), dot(WEIGHTS, sin(first) + sin(second)));
}

fn turned(point: vec3f, angle: f32) -> vec3f {
    let way = vec2f(cos(angle), sin(angle));
    return vec3f(point.x * way + point.y * vec2f(-way.y, way.x), point.z);
}

// How far over a sheet is, given its direction at the root.
fn turn_of(direction: vec3f) -> f32 {
    // Measured from straight up, so that neither stack lies on the angle's seam.
    return saturate(0.5 + atan2(-direction.x, direction.y + 1e-12) / PI);
}

// `carried` is where the point is from the hinge's end, with x the way that the hinge points.
fn carry(piece: Piece, hinge: Hinge, rest: vec3f, carried: vec3f) -> vec3f {
    let s = select(1.0, min(rest.x / piece.hinge, 1.0), piece.hinge > 0.0);
    // A thick leaf thins toward the spine, where leaves lie closer together.
    let offset = select(mix(piece.offsets.x, piece.offsets.y, rest.y) * s * s, 0.0, piece.form == FLEXIBLE);
    let bent = hinge.near.root + piece.hinge * along_hinge(hinge, s);
    let placed = vec3f(bent, rest.z) + turned(carried + vec3f(0.0, offset, 0.0), hinge_angle(hinge, vec4f(s)).x);
    let lowest = select(placed.y, min(bent.y, piece.floor), piece.form == FLEXIBLE && hinge.press == 0.0);
    return vec3f(placed.x, max(placed.y, lowest), placed.z);
}

fn bind(piece: Piece, rest: vec3f, turn: f32, carried: vec3f) -> vec3f {
    var hinge = Hinge(piece.near, piece.far, turn, 0.0);
    if piece.form == BLOCK {
        hinge.near.root = mix(piece.near.root, piece.far.root, rest.y);
        hinge.near.rise = mix(piece.near.rise, piece.far.rise, rest.y);
        hinge.near.arch = mix(piece.near.arch, piece.far.arch, rest.y);
    }
    let free = carry(piece, hinge, rest, carried);
    // A flexible leaf has no thickness, and its first offset is how far it is pressed.
    if piece.form != FLEXIBLE || piece.offsets.x == 0.0 {
        return free;
    }
    let far_stack = piece.far.root.y + piece.hinge * along_hinge(Hinge(piece.near, piece.far, 1.0, 0.0), 1.0).y;
    hinge.press = piece.offsets.x;
    let pressed = carry(piece, hinge, rest, carried);
    return vec3f(pressed.x, max(pressed.y, min(free.y, far_stack)), pressed.z);
}

struct Carried {
    turn: f32,
    points: mat3x3f,
}

// The sheet as seen from its own root.
fn from_root(first: u32) -> Carried {
    let turn = turn_of(deformed(first + 7u) - deformed(first + 6u));
    return Carried(turn, mat3x3f(
        turned(deformed(first) - deformed(first + 3u), -PI * turn),
        turned(deformed(first + 1u) - deformed(first + 4u), -PI * turn),
        turned(deformed(first + 2u) - deformed(first + 5u), -PI * turn),
    ));
}

// `first` is where its samples start.
fn bound_leaf(piece: Piece, rest: mat3x3f, first: u32) -> mat3x3f {
    var carried = Carried(piece.progress, mat3x3f(
        vec3f(beyond_hinge(piece, rest[0]), 0.0, 0.0),
        vec3f(beyond_hinge(piece, rest[1]), 0.0, 0.0),
        vec3f(beyond_hinge(piece, rest[2]), 0.0, 0.0),
    ));
    if piece.form == FLEXIBLE {
        let flying = from_root(first);
        let weight = landing(piece);
        let landed = from_root(first + select(0u, LEAF_SAMPLES, weight > 0.0));
        carried.turn = saturate(flying.turn + weight * (round(piece.progress) - landed.turn));
        carried.points = flying.points + weight * (carried.points - landed.points);
    }
    return mat3x3f(
        bind(piece, rest[0], carried.turn, carried.points[0]),
        bind(piece, rest[1], carried.turn, carried.points[1]),
        bind(piece, rest[2], carried.turn, carried.points[2]),
    );
}

// The gutter sees little light. And a leaf in the air, with no paper under it to send light back
// through, is greyer than one on a stack: that is what sets it off against a white page.
fn leaf_shade(piece: Piece, rest: vec3f, placed: vec3f) -> f32 {
    let x = rest.x / piece.size.x;
    let gutter = piece.gutter * (0.34 * exp(-55.0 * x) + 0.26 * exp(-12.0 * x));
    let aloft = smoothstep(0.02, 0.25, (placed.y - piece.floor) / piece.size.x);
    return (1.0 - gutter) * (1.0 - select(0.0, 0.16 * aloft, piece.form == FLEXIBLE));
}
