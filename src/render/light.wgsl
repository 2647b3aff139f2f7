// Light indoors: how much of the sun and of the sky a point sees, from one shadow map.

const MAP_SIZE = 2048.0;
const SEARCH_TAPS = 16;
const FILTER_TAPS = 24;
// Turns by the golden angle, so that any run of taps is spread evenly.
const NEXT_TAP = mat2x2f(-0.7373688, 0.6754903, -0.6754903, -0.7373688);

// `in_box` runs from -1 to 1 over what the map covers.
fn seen_by_sun(position: vec3f, in_box: vec3f) -> vec4f {
    return vec4f(in_box.xy, 0.5 * in_box.z + 0.5, 1.0);
}

// From the sun's space, in metres, to the map's uv and depth.
fn on_map(point: vec3f, extent: vec3f) -> vec3f {
    return point / extent * vec3f(0.5, -0.5, 0.5) + 0.5;
}

fn sees_sun(point: vec3f, extent: vec3f) -> f32 {
    let at = on_map(point, extent);
    return textureSampleCompareLevel(shadow_map, shadow_test, at.xy, max(at.z, 0.0));
}

// The top of what the sun sees at `point`, as a height above it.
fn height_above(point: vec3f, extent: vec3f) -> f32 {
    let texel = vec2i(clamp(on_map(point, extent).xy * MAP_SIZE, vec2f(0.0), vec2f(MAP_SIZE - 1.0)));
    let depth = textureLoad(shadow_map, texel, 0);
    return select((2.0 * depth - 1.0) * extent.z - point.z, -1e4, depth == 0.0);
}

fn daylight(placed: Oriented, by_sun: Oriented, pixel: vec2f, extent: vec3f) -> Daylight {
    let facing = by_sun.normal;
    let sunny_side = select(facing, -facing, facing.z < 0.0);
    let texel = 2.0 * max(extent.x, extent.y) / MAP_SIZE;
    let point = by_sun.position + texel * (1.41 * sunny_side + vec3f(0.0, 0.0, 0.6));
    if !SOFT_SHADOWS {
        return Daylight(sees_sun(point + vec3f(0.0, 0.0, texel), extent), 1.0, facing.z);
    }
    let slope = -sunny_side.xy / max(sunny_side.z, 0.25);
    let spin = TAU * pixel_noise(pixel);
    var way = vec2f(cos(spin), sin(spin));

    // What lies around: how high the things that hide the sun are, and how near those that hide the sky.
    let search = 0.11 * view.scale;
    var blockers = vec2f(0.0);
    var hidden = 0.0;
    for (var tap = 0; tap < SEARCH_TAPS; tap++) {
        let radius = search * f32(tap) / f32(SEARCH_TAPS - 1);
        let to = vec3f(way * radius, height_above(point + vec3f(way * radius, 0.0), extent));
        let above = to.z - dot(slope, to.xy);
        let off_axis = radius / (above * view.softness + texel);
        blockers += f32(above > texel + 0.05 * radius) * vec2f(above, 1.0) / (1.0 + off_axis * off_axis * off_axis);
        let distance = length(to) + texel;
        hidden += saturate(dot(facing, to) / distance - 0.15) * (1.0 - smoothstep(0.0, 1.6 * search, distance));
        way = NEXT_TAP * way;
    }
    let sky = 1.0 - min(1.5 * hidden / f32(SEARCH_TAPS), 0.6);
    if blockers.y == 0.0 {
        return Daylight(1.0, sky, facing.z);
    }

    let penumbra = clamp(blockers.x / blockers.y * view.softness, 1.2 * texel, search);
    var sun = 0.0;
    for (var tap = 0; tap < FILTER_TAPS; tap++) {
        let radius = penumbra * sqrt((f32(tap) + 0.5) / f32(FILTER_TAPS));
        // Only something well above can hide the sun from that far aside, so a curved page never shades itself.
        sun += sees_sun(point + vec3f(way * radius, dot(slope, way * radius) + radius), extent);
        way = NEXT_TAP * way;
    }
    return Daylight(smoothstep(0.0, 1.0, sun / f32(FILTER_TAPS)), sky, facing.z);
}

fn ambient_tint(upward: f32) -> vec3f {
    return vec3f(mix(0.64, 1.0, upward));
}

// Paper that faces the sun would burn out, and take pale colours with it.
fn exposed(color: vec3f, light: vec3f) -> vec3f {
    return color * light / sqrt(max(max(light.r, max(light.g, light.b)), 1.0));
}

fn hazed(color: vec3f, position: vec3f) -> vec3f {
    return color;
}
