// Draws the deformed points: their colour, their light and their shadows.

@group(1) @binding(0) var<storage, read> points: array<Point>;
@group(1) @binding(1) var<storage, read> shadow_reach: vec2f;

@group(3) @binding(0) var fronts: texture_2d_array<f32>;
@group(3) @binding(1) var backs: texture_2d_array<f32>;
@group(3) @binding(2) var prints: sampler;
// The depth of the layer behind the one that is being peeled.
@group(3) @binding(5) var peeled: texture_depth_multisampled_2d;

// The layer of a face that has no picture.
const BLANK = 0xffffffffu;
// Pictures are kept a little larger than they show, and would otherwise blur toward the next mipmap.
const SHARPEN = -0.5;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal_and_shade: vec4f,
    @location(2) uv_and_grain: vec4f,
    @location(3) picture_uvs: vec4f,
    @location(4) color: vec4f,
    @location(5) @interpolate(flat) finish: vec4f,
    // The two layers, the flags and the instance.
    @location(6) @interpolate(flat) numbers: vec4u,
    @location(7) @interpolate(flat) shadow_extent: vec3f,
    // In the sun's space.
    @location(8) sun_position: vec3f,
    @location(9) sun_normal: vec3f,
}

// A place in the sun's space, from the middle of the box that the shadow map covers, and half that box's size.
struct InShadowBox {
    position: vec3f,
    extent: vec3f,
}

fn in_shadow_box(position: vec3f) -> InShadowBox {
    let whole = view.shadow_extent * max(shadow_reach.x, 1.0);
    // Any narrower, and a step of depth would be more than a texel.
    let focus = max(view.shadow_focus.z, whole.z / 32.0);
    let narrows = vec3((vec2(focus) < whole.xy) & vec2(shadow_reach.y == 0.0), false);
    let middle = select(vec3f(0.0), view.shadow_focus, narrows);
    let by_sun = (view.sun_from_world * vec4f(position, 1.0)).xyz;
    return InShadowBox(by_sun - middle, select(whole, vec3(focus), narrows));
}

fn point_of(instance: u32, vertex: u32) -> Point {
    return points[instances[instance].first_point + vertex];
}

fn varyings(number: u32, vertex: u32) -> Varyings {
    let instance = instances[number];
    let piece = &pieces[instance.piece];
    let point = point_of(number, vertex);
    let boxed = in_shadow_box(point.position);
    return Varyings(
        view.clip_from_world * vec4f(point.position, 1.0),
        point.position,
        normal_and_shade_of(point),
        vec4f(point.uv, point.uv * piece.grain_from_uv.xy + piece.grain_from_uv.zw),
        vec4f(piece.front_from_uv * vec3f(point.uv, 1.0), piece.back_from_uv * vec3f(point.uv, 1.0)),
        select(piece.color, vec4f(1.0), view.inspection == STRETCH) * unpack4x8unorm(point.color),
        piece.finish,
        vec4u(piece.layers, piece.flags, number),
        boxed.extent,
        boxed.position,
        (view.sun_from_world * vec4f(normal_and_shade_of(point).xyz, 0.0)).xyz,
    );
}

@vertex
fn to_camera(@builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> Varyings {
    return varyings(instance, vertex);
}

@vertex
fn to_sun(@builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    let position = point_of(instance, vertex).position;
    let boxed = in_shadow_box(position);
    return seen_by_sun(position, boxed.position / boxed.extent);
}

@vertex
fn to_sun_painted(@builtin(instance_index) instance: u32, @builtin(vertex_index) vertex: u32) -> Varyings {
    var out = varyings(instance, vertex);
    out.clip = seen_by_sun(out.position, out.sun_position / out.shadow_extent);
    return out;
}

// Pictures are stored premultiplied; this returns them straight.
fn printed(pictures: texture_2d_array<f32>, uv: vec2f, layer: u32, flags: u32) -> vec4f {
    let in_margin = (flags & MARGIN) != 0u && any(abs(uv - 0.5) > vec2f(0.502));
    let sampled = select(textureSampleBias(pictures, prints, uv, layer, SHARPEN), vec4f(1.0), layer == BLANK);
    let texel = select(sampled, vec4f(0.0), in_margin);
    let on_paper = vec4f(texel.rgb + 1.0 - texel.a, 1.0);
    return select(vec4f(texel.rgb / max(texel.a, 1e-4), texel.a), on_paper, (flags & BACKED) != 0u);
}

// Noise around zero that fades out where its cells get smaller than pixels.
fn fibres(at: vec2f, cells_per_pixel: f32) -> f32 {
    return (smooth_noise(at) - 0.5) * (1.0 - smoothstep(0.5, 1.2, cells_per_pixel));
}

struct Coat {
    surface: Surface,
    other_side: vec3f,
}

fn shows_front(in: Varyings, facing: bool) -> bool {
    return facing != ((in.numbers.z & MIRRORED) != 0u);
}

fn coat(in: Varyings, facing: bool) -> Coat {
    let is_front = shows_front(in, facing);
    let front = printed(fronts, in.picture_uvs.xy, in.numbers.x, in.numbers.z);
    let back = printed(backs, in.picture_uvs.zw, in.numbers.y, in.numbers.z);
    return coat_over(select(back, front, is_front), select(front.rgb, back.rgb, is_front), in, facing);
}

fn coat_over(print: vec4f, other_side: vec3f, in: Varyings, facing: bool) -> Coat {
    let color = print * in.color;
    let grain_rate = fwidth(in.uv_and_grain.zw);
    var shade = mix(vec3f(1.0), other_side, 0.25 * in.finish.y);
    if in.finish.z > 0.0 {
        let rate = max(grain_rate.x, grain_rate.y);
        shade *= 1.0 + in.finish.z * (fibres(in.uv_and_grain.zw, rate) + 0.6 * fibres(0.27 * in.uv_and_grain.zw, 0.27 * rate));
    }

    let instance = instances[in.numbers.w];
    var surface: Surface;
    surface.uv = in.uv_and_grain.xy;
    surface.front = shows_front(in, facing);
    surface.position = in.position;
    surface.normal = normalize(select(-in.normal_and_shade.xyz, in.normal_and_shade.xyz, facing));
    surface.size = pieces[instance.piece].size;
    surface.index = instance.index;
    surface.random = instance_random(instance);
    surface.color = color.rgb * shade;
    surface.alpha = color.a;
    surface.roughness = in.finish.x;
    surface = effect_surface(surface, instance.words_at);
    surface.alpha = select(saturate(surface.alpha), step(in.finish.w, surface.alpha), in.finish.w > 0.0);
    return Coat(surface, other_side);
}

// `normal` is the one that was interpolated, of unit length and perhaps turned over.
fn daylight_on(in: Varyings, normal: vec3f) -> Daylight {
    let by_sun = Oriented(in.sun_position, in.sun_normal / dot(normal, in.normal_and_shade.xyz));
    return daylight(Oriented(in.position, normal), by_sun, in.clip.xy, in.shadow_extent);
}

fn lit(in: Varyings, coat: Coat) -> vec3f {
    let surface = coat.surface;
    let seen = daylight_on(in, surface.normal);
    let behind = saturate(-seen.squareness) * view.sun * seen.sun;
    return shaded(surface, seen, in.finish.y * behind * coat.other_side * coat.other_side, in.normal_and_shade.w);
}

@fragment
fn solid(in: Varyings, @builtin(front_facing) facing: bool) -> @location(0) vec4f {
    return vec4f(lit(in, coat(in, facing)), 1.0);
}

// What `solid` gives with no gloss, grain or show-through. Knowing that, the compiler drops half the work.
fn matt(print: vec4f, in: Varyings, facing: bool) -> vec4f {
    var plain = in;
    plain.finish = vec4f(1.0, 0.0, 0.0, 0.0);
    return vec4f(lit(plain, coat_over(print, vec3f(0.0), plain, facing)), 1.0);
}

// Both faces are in `fronts`.
@fragment
fn matt_printed(in: Varyings, @builtin(front_facing) facing: bool) -> @location(0) vec4f {
    let is_front = shows_front(in, facing);
    let uv = select(in.picture_uvs.zw, in.picture_uvs.xy, is_front);
    return matt(printed(fronts, uv, select(in.numbers.y, in.numbers.x, is_front), in.numbers.z), in, facing);
}

@fragment
fn matt_blank(in: Varyings, @builtin(front_facing) facing: bool) -> @location(0) vec4f {
    return matt(vec4f(1.0), in, facing);
}

@fragment
fn caught_shadow(in: Varyings) -> @location(0) vec4f {
    let normal = normalize(in.normal_and_shade.xyz);
    let seen = daylight_on(in, normal);
    let light = vec2f(dot(view.sun, vec3f(1.0 / 3.0)) * saturate(seen.squareness), view.ambient);
    return vec4f(0.0, 0.0, 0.0, dot(light, 1.0 - vec2f(seen.sun, seen.sky)) / max(light.x + light.y, 1e-6));
}

const CLEAR = 0.004;
const SOLID = 0.996;

// The parts of something translucent that hide all behind them, and so need no order.
@fragment
fn solid_parts(in: Varyings, @builtin(front_facing) facing: bool) -> @location(0) vec4f {
    let painted = coat(in, facing);
    if painted.surface.alpha < SOLID {
        discard;
    }
    return vec4f(lit(in, painted), 1.0);
}

fn is_translucent(alpha: f32) -> bool {
    return alpha > CLEAR && alpha < SOLID;
}

// Finds the farthest translucent layer that is still to be drawn, for each sample.
@fragment
fn peel(in: Varyings, @builtin(front_facing) facing: bool, @builtin(sample_index) sample: u32) -> @builtin(frag_depth) f32 {
    let alpha = coat(in, facing).surface.alpha;
    if !is_translucent(alpha) || in.clip.z <= textureLoad(peeled, vec2i(in.clip.xy), sample) * 1.000001 {
        discard;
    }
    return in.clip.z;
}

struct Blended {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// Draws the layer that `peel` found. Asking for the sample's index makes it run for each sample too.
@fragment
fn blend(in: Varyings, @builtin(front_facing) facing: bool, @builtin(sample_index) sample: u32) -> Blended {
    let painted = coat(in, facing);
    let alpha = painted.surface.alpha;
    if !is_translucent(alpha) {
        discard;
    }
    return Blended(vec4f(lit(in, painted) * alpha, alpha), in.clip.z);
}

// Fills as many texels of the shadow map as the alpha says, in a pattern that filtering evens out.
@fragment
fn shadow_parts(in: Varyings, @builtin(front_facing) facing: bool) {
    let alpha = coat(in, facing).surface.alpha;
    let texel = vec2u(in.clip.xy);
    let mixed = texel.x ^ texel.y;
    let rank = 8u * (mixed & 1u) + 4u * (texel.y & 1u) + (mixed & 2u) + (texel.y & 2u) / 2u;
    if alpha < (f32(rank) + 0.5) / 16.0 {
        discard;
    }
}
