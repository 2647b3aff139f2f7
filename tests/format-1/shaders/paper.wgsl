// A page turning about its spine. It bends as part of a cone, so it never stretches.

struct Params {
    /// How far the page has turned. @range(0, 1) @grab
    progress: f32,
    /// Which corner lifts first: the bottom (below 0) or the top. @range(-0.8, 0.8) @grab @crowd(0)
    tilt: f32,
    /// How far the edge runs ahead: 0 is a board, 8 a tight roll.
    /// @range(-1, 12) @default(2) @grab @crowd(0.5)
    lead: f32,
}

const PI = 3.14159265;

// The angle of the page at s, from the spine (0) to the edge (1). Try another curve here.
fn angle(s: f32, p: Params) -> f32 {
    let delay = select(s, 1.0 - s, p.lead >= 0.0);
    return PI * smoothstep(0.0, 1.0, p.progress * (1.0 + abs(p.lead)) - abs(p.lead) * delay);
}

// Where the angle starts and stops changing. The page is flat on either side.
fn curved_part(p: Params) -> vec2f {
    let lead = max(abs(p.lead), 1e-6);
    let delay = saturate((p.progress * (1.0 + lead) - vec2f(1.0, 0.0)) / lead);
    return select(delay, 1.0 - delay.yx, p.lead >= 0.0);
}

fn deform(v: Vertex, p: Params) -> vec3f {
    // The cone's apex is on the line of the spine, at z = -1 / c. Measure around it and along it.
    let x = v.position.x;
    let z = v.position.z;
    let c = 2.0 * p.tilt / v.size.z;
    let is_cone = abs(c) >= 1e-6;
    let around = select(x, atan2(c * x, 1.0 + c * z) / c, is_cone);
    let width = select(v.size.x, atan2(c * v.size.x, 1.0 - abs(p.tilt)) / c, is_cone);
    let along = (2.0 * z + c * (x * x + z * z)) / (length(vec2f(c * x, 1.0 + c * z)) + 1.0);

    // Walk out from the spine over a flat piece, eight curved ones and another flat one.
    let curved = curved_part(p);
    var s = 0.0;
    var slope = angle(0.0, p);
    var place = vec3f(0.0);
    var ahead = vec3f(cos(slope), sin(slope), 0.0);
    var axis = vec3f(0.0, 0.0, 1.0);
    for (var piece = 0; piece < 10; piece++) {
        let next_s = select(mix(curved.x, curved.y, f32(piece) / 8.0), 1.0, piece == 9);
        let next_slope = angle(next_s, p);
        let share = saturate((around / width - s) / max(next_s - s, 1e-9));
        let walked = share * (next_s - s) * width;
        let turn = share * (next_slope - slope) * axis + c * walked * cross(axis, ahead);

        let half = sinc_and_cos(dot(turn, turn) / 4.0);
        let spin = vec4f(half.x * turn / 2.0, half.y);
        place += walked * half.x * (spin.w * ahead + cross(spin.xyz, ahead));
        ahead = rotate(ahead, spin);
        axis = rotate(axis, spin);
        s = next_s;
        slope = next_slope;
    }
    return place + along * axis;
}

// sin(a) / a and cos(a), from a². A GPU's own sine is too rough to divide by a small angle.
fn sinc_and_cos(aa: f32) -> vec2f {
    let tail = 1.0 - aa / vec2f(42.0, 30.0) * (1.0 - aa / vec2f(72.0, 56.0));
    return 1.0 - aa / vec2f(6.0, 2.0) * (1.0 - aa / vec2f(20.0, 12.0) * tail);
}

fn rotate(v: vec3f, quaternion: vec4f) -> vec3f {
    return v + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v);
}
