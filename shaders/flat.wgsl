// Leaves everything where it is: the smallest shader there is.

fn deform(v: Vertex) -> vec3f {
    return v.position;
}
