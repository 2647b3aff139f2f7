// The sky: a double pyramid round the eye. Each corner of its waist finds the horizon of the bent land.

const SECTORS = 96u;
const HORIZON_STEPS = 110;

struct SkyVaryings {
    @builtin(position) clip: vec4f,
    @location(0) way: vec3f,
    // The sine of the horizon's elevation, over a weight that is zero at the poles.
    @location(1) horizon: vec2f,
}

// Walks outward over the land, and steers so that the bent path keeps to the bearing.
fn horizon_toward(bearing: vec2f) -> f32 {
    var highest = -1.0;
    var way = bearing;
    for (var step = HORIZON_STEPS; step >= 0; step--) {
        let place = frame.eye.xz + way * world.distance * exp2(-0.1 * f32(step));
        let to = bend(vec3f(place.x, 0.0, place.y)) - world.eye;
        let seen = direction_or(vec3f(to.x, 0.0, to.z), vec3f(0.0)).xz;
        // The cosine and the sine of the turn that is needed.
        let turn = vec2f(dot(seen, bearing), seen.x * bearing.y - seen.y * bearing.x);
        if turn.x > 0.99 {
            highest = max(highest, normalize(to).y);
        }
        if turn.x > 0.8 {
            way = turn.x * way + turn.y * vec2f(-way.y, way.x);
        }
    }
    return min(highest, 0.2);
}

@vertex
fn sky_corner(@builtin(vertex_index) vertex: u32) -> SkyVaryings {
    var way = vec3f(0.0, select(1.0, -1.0, vertex % 6u >= 3u), 0.0);
    var horizon = vec2f(0.0);
    if vertex % 3u < 2u {
        let angle = TAU * f32((vertex / 6u + vertex % 3u) % SECTORS) / f32(SECTORS);
        way = vec3f(cos(angle), 0.0, sin(angle));
        horizon = vec2f(horizon_toward(way.xz), 1.0);
    }
    return SkyVaryings(view.clip_from_world * vec4f(world.eye + 1e7 * way, 1.0), way, horizon);
}

fn billows(at: vec2f) -> f32 {
    let turn = mat2x2f(1.7, 1.3, -1.3, 1.7);
    let fine = turn * turn * at;
    return 0.52 * smooth_noise(at) + 0.27 * smooth_noise(turn * at) + 0.14 * smooth_noise(fine) + 0.07 * smooth_noise(turn * fine)
        + 0.035 * (smooth_noise(4.7 * fine) - 0.5);
}

@fragment
fn sky(in: SkyVaryings) -> @location(0) vec4f {
    let way = normalize(in.way);
    let horizon = in.horizon.x / max(in.horizon.y, 1e-6);
    let height = saturate(asin(clamp(way.y, -1.0, 1.0)) - asin(max(horizon, -1.0)));
    let haze = haze_color(way);
    let from_sun = 1.0 - dot(way, view.to_sun);
    var color = mix(world.zenith, haze, exp(-6.5 * height));
    color = mix(color, view.sun, 0.6 * exp(-45.0 * from_sun)) + 3.0 * view.sun * (1.0 - smoothstep(1e-4, 3e-4, from_sun));

    // Clouds keep their places whatever the bend, and only fade toward the horizon.
    let clearance = min(height, way.y + 0.14);
    if world.clouds > 0.0 && clearance > 0.0 {
        let at = 2.2 * way.xz / (way.y + 0.26) + vec2f(40.0, 17.0);
        let depth = billows(at) - 0.8 + 0.6 * world.clouds;
        // They are brighter on the side that thins toward the sun.
        let lit = saturate(0.75 + 3.0 * (smooth_noise(at) - smooth_noise(at + 0.12 * view.to_sun.xz)) - 1.3 * depth);
        let cloud = mix((0.9 - 0.8 * depth) * world.horizon, 0.6 * world.horizon + 0.45 * view.sun, lit);
        color = mix(color, cloud, smoothstep(0.0, 0.13, depth) * smoothstep(0.0, 0.13, clearance));
    }
    // Half a step of noise hides the bands of eight bits.
    return vec4f(color * (1.0 + 0.012 * (pixel_noise(in.clip.xy) - 0.5)), 1.0);
}
