// import builtin::rotation::rotate_z;
// Angles are in radians, anticlockwise when the axis points at you.

// `axis` has length 1.
fn rotate(v: vec3f, axis: vec3f, angle: f32) -> vec3f {
    return mix(dot(axis, v) * axis, v, cos(angle)) + sin(angle) * cross(axis, v);
}

fn rotate_2d(v: vec2f, angle: f32) -> vec2f {
    return cos(angle) * v + sin(angle) * vec2f(-v.y, v.x);
}

fn rotate_x(v: vec3f, angle: f32) -> vec3f {
    return vec3f(v.x, rotate_2d(v.yz, angle));
}

fn rotate_y(v: vec3f, angle: f32) -> vec3f {
    return rotate_x(v.yzx, angle).zxy;
}

fn rotate_z(v: vec3f, angle: f32) -> vec3f {
    return vec3f(rotate_2d(v.xy, angle), v.z);
}
