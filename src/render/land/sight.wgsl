// Which views can see a ball. A NaN fails every comparison here, and so counts as seen.

@group(1) @binding(7) var ground_depth: texture_depth_2d;

// The ground's depth is drawn a little wider than the view, so that its samples surround every pixel.
const GROUND_DEPTH_ZOOM = 0.97;
const MOST_TEXELS = 600;

fn view_planes() -> mat4x4f {
    let rows = transpose(world.cull_from_world);
    let across = length((rows[3] + rows[0]).xyz);
    let down = length((rows[3] + rows[1]).xyz);
    return mat4x4f((rows[3] + rows[0]) / across, (rows[3] - rows[0]) / across, (rows[3] + rows[1]) / down, (rows[3] - rows[1]) / down);
}

fn is_behind_ground(centre: vec3f, radius: f32) -> bool {
    let clip = world.cull_from_world * vec4f(centre, 1.0);
    if (forest.flags & BEHIND_GROUND) == 0u || !(clip.w > 1.5 * radius) {
        return false;
    }
    let rows = transpose(world.cull_from_world);
    let reach = radius * vec2f(length(rows[0].xyz), length(rows[1].xyz));
    let sides = vec4f(clip.x, -clip.y, clip.x, -clip.y) + vec4f(-reach, reach);
    let near = sides / (clip.w - radius);
    let far = sides / (clip.w + radius);
    let size = vec2f(textureDimensions(ground_depth)).xyxy;
    let texels = (0.5 + 0.5 * GROUND_DEPTH_ZOOM * vec4f(min(near.xy, far.xy), max(near.zw, far.zw))) * size;
    let box = vec4i(clamp(texels + vec4f(-1.0, -1.0, 1.0, 1.0), vec4f(0.0), size - 1.0));
    if (box.z - box.x + 1) * (box.w - box.y + 1) > MOST_TEXELS {
        return false;
    }
    let nearest = clip.z / (clip.w - radius);
    for (var y = box.y; y <= box.w; y++) {
        for (var x = box.x; x <= box.z; x++) {
            if textureLoad(ground_depth, vec2i(x, y), 0) <= nearest {
                return false;
            }
        }
    }
    return true;
}

// Of the views in `among`, a bit for each: the camera's, and then each cascade's.
fn views_of(centre: vec3f, radius: f32, among: u32) -> u32 {
    if (forest.flags & CULLS) == 0u {
        return among;
    }
    let planes = view_planes();
    let inside = vec4f(centre, 1.0) * planes;
    var views = among;
    if (views & 1u) != 0u && (any(inside < vec4f(-radius)) || is_behind_ground(centre, radius)) {
        views -= 1u;
    }
    // A shadow matters if it falls into the slice of the view that its cascade serves.
    let falls_away = vec4f(view.to_sun, 0.0) * planes >= vec4f(0.0);
    let falls_back = dot(view.to_sun, frame.forward);
    let ahead = dot(centre - frame.eye, frame.forward);
    let from_sun = (view.sun_from_world * vec4f(centre, 1.0)).xyz;
    var start = 0.0;
    for (var cascade = 0u; cascade < world.cascade_count; cascade++) {
        let box = world.cascades[cascade];
        let end = world.cascade_ends[cascade];
        let reach = radius + 0.025 * box.w;
        let offset = from_sun - box.xyz;
        let misses_box = length(offset.xy) > box.w + reach || offset.z < -box.w - reach;
        let misses_slice = select(ahead - end, start - ahead, falls_back > 0.0) > reach;
        if misses_box || misses_slice || any((inside < vec4f(-reach)) & falls_away) {
            views &= ~(2u << cascade);
        }
        start = 0.8 * end;
    }
    return views;
}
