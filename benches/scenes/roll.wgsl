// The `reload` workload rewrites this radius.
const RADIUS = 0.7;

import builtin::spine_roll;

struct Params {
    progress: f32,
}

fn deform(v: Vertex, p: Params) -> vec3f {
    return spine_roll::deform(v, spine_roll::Params(p.progress, RADIUS));
}
