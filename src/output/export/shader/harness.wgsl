// What an exported shader has around the user's code. `harness.rs` adds the functions it calls.

// Normals come from differences over this much of the size.
const effect_step = 0.001;

var<private> effect_vertex: Vertex;

// Two short ways along the surface.
struct effect_Steps {
    along: vec3f,
    down: vec3f,
}

// They lead inward, as a shader need not hold beyond the edges.
fn effect_sheet_steps(point: vec3f) -> effect_Steps {
    let size = effect_vertex.size;
    let steps = effect_step * select(size, -size, point > vec3f(size.x / 2.0, 0.0, 0.0));
    return effect_Steps(vec3f(steps.x, 0.0, 0.0), vec3f(0.0, 0.0, steps.z));
}

fn effect_surface_steps(normal: vec3f, reach: f32) -> effect_Steps {
    let aside = select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), abs(normal.z) > 0.7);
    let along = normalize(cross(normal, aside)) * effect_step * reach;
    return effect_Steps(along, cross(along, normal));
}

fn effect_on_sheet(point: vec3f) -> Vertex {
    var v = effect_vertex;
    v.position = vec3f(point.x, 0.0, point.z);
    v.normal = vec3f(0.0, 1.0, 0.0);
    v.uv = point.xz / v.size.xz + vec2f(0.0, 0.5);
    v.color = vec4f(1.0);
    return v;
}

fn effect_on_mesh(point: vec3f, normal: vec3f) -> Vertex {
    var v = effect_vertex;
    v.position = point;
    v.normal = normal;
    return v;
}

// On the same side of the surface as `normal` was. `moved` is where `point` went.
fn effect_moved_normal(point: vec3f, normal: vec3f, moved: vec3f) -> vec3f {
    let steps = effect_steps(point, normal);
    let area = cross(effect_move(point + steps.down, normal) - moved, effect_move(point + steps.along, normal) - moved);
    let side = sign(dot(cross(steps.down, steps.along), normal));
    return select(normal, side * normalize(area), dot(area, area) > 1e-36);
}
