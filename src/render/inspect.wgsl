// Ways to see inside: `[render] view`.

@fragment
fn inspect(in: Varyings, @builtin(front_facing) facing: bool) -> @location(0) vec4f {
    let normal = normalize(select(-in.normal_and_shade.xyz, in.normal_and_shade.xyz, facing));
    if view.inspection == NORMALS {
        return normal_color(normal);
    }
    let seen = daylight_on(in, normal);
    return vec4f(in.color.rgb * (0.4 + 0.1 * normal.y + 0.4 * seen.sun * saturate(seen.squareness)), 1.0);
}

@vertex
fn to_camera_in_front(@builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return view.clip_from_world * vec4f(point_of(instance, vertex).position, 1.0) * vec4f(1.0, 1.0, 1.0003, 1.0);
}

@fragment
fn wire() -> @location(0) vec4f {
    return vec4f(0.0, 0.16, 0.3, 0.6);
}
