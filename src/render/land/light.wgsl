// Light out of doors: cascaded shadows, side by side in one map, and haze.

// Each cascade fades into the next over this much of its depth.
const CASCADE_BLEND = 0.15;

// In a shadow pass, the view is that of one cascade.
fn seen_by_sun(position: vec3f, in_box: vec3f) -> vec4f {
    return view.clip_from_world * vec4f(position, 1.0);
}

// `point` and `sunny_side` are in the sun's space.
fn sees_sun(cascade: u32, point: vec3f, sunny_side: vec3f) -> f32 {
    let box = world.cascades[cascade];
    let size = vec2f(textureDimensions(shadow_map));
    let texel = 2.0 * box.w / size.y;
    let moved = point - box.xyz + texel * (1.41 * sunny_side + vec3f(0.0, 0.0, select(0.5, 1.5, SOFT_SHADOWS)));
    let within = moved.xy / box.w * vec2f(0.5, -0.5) + 0.5;
    if any(abs(within - 0.5) > vec2f(0.5)) {
        return 1.0;
    }
    let depth = 0.5 + 0.5 * moved.z / (box.w + SHADOW_DEPTH);
    let at = (within + vec2f(f32(cascade), 0.0)) * size.y;
    if !SOFT_SHADOWS {
        return textureSampleCompareLevel(shadow_map, shadow_test, at / size, depth);
    }
    // A tent three texels wide, in four filtered taps.
    let base = floor(at + 0.5);
    let t = at + 0.5 - base;
    let weights = vec4f(3.0 - 2.0 * t, 1.0 + 2.0 * t);
    let taps = (base.xyxy + vec4f((2.0 - t) / weights.xy - 1.5, t / weights.zw + 0.5)) / size.xyxy;
    let seen = vec4f(
        textureSampleCompareLevel(shadow_map, shadow_test, taps.xy, depth),
        textureSampleCompareLevel(shadow_map, shadow_test, taps.zy, depth),
        textureSampleCompareLevel(shadow_map, shadow_test, taps.xw, depth),
        textureSampleCompareLevel(shadow_map, shadow_test, taps.zw, depth),
    );
    return dot(seen, weights.xzxz * weights.yyww) / 16.0;
}

// `distant` is the answer beyond the last cascade.
fn sunlight(position: vec3f, normal: vec3f, distant: f32) -> f32 {
    let ahead = dot(position - frame.eye, frame.forward);
    let cascade = u32(dot(step(world.cascade_ends, vec4f(ahead)), vec4f(1.0)));
    if cascade >= world.cascade_count {
        return distant;
    }
    let point = (view.sun_from_world * vec4f(position, 1.0)).xyz;
    let facing = (view.sun_from_world * vec4f(normal, 0.0)).xyz;
    let sunny_side = select(facing, -facing, facing.z < 0.0);
    let seen = sees_sun(cascade, point, sunny_side);
    let blend = 1.0 - (1.0 - ahead / world.cascade_ends[cascade]) / CASCADE_BLEND;
    if !SOFT_SHADOWS || blend <= 0.0 {
        return seen;
    }
    if cascade + 1u == world.cascade_count {
        return mix(seen, distant, blend);
    }
    return mix(seen, sees_sun(cascade + 1u, point, sunny_side), blend);
}

fn daylight(placed: Oriented, by_sun: Oriented, pixel: vec2f, extent: vec3f) -> Daylight {
    return Daylight(sunlight(placed.position, placed.normal, world.distant_sun), 1.0, by_sun.normal.z);
}

fn ambient_tint(upward: f32) -> vec3f {
    return mix(world.ambient_tints[0], world.ambient_tints[1], upward);
}

// The sun is bright enough for dark leaves, so what is pale rolls off toward white.
fn exposed(color: vec3f, light: vec3f) -> vec3f {
    let lit = color * light;
    let over = max(lit - 0.7, vec3f(0.0));
    return lit - over + over / (1.0 + over / 0.3);
}

// The air glows toward the sun.
fn haze_color(way: vec3f) -> vec3f {
    let sunward = saturate(0.5 + 0.5 * dot(way, view.to_sun));
    let square = sunward * sunward;
    return mix(world.horizon, 0.7 * view.sun, 0.6 * square * square * square);
}

fn hazed(color: vec3f, position: vec3f) -> vec3f {
    if world.haze == 0.0 {
        return color;
    }
    let away = distance(position, world.eye);
    // Blue scatters first. And nothing is left of the place where the land ends.
    let clear = exp(-world.haze * away * vec3f(0.8, 0.95, 1.25)) * (1.0 - smoothstep(0.55, 0.95, away / world.distance));
    return mix(haze_color((position - world.eye) / away), color, clear);
}
