// Draws a tree once from each direction, for its impostor: one row of views at a time.

// Its outline, and the height of its middle.
@group(1) @binding(0) var<uniform> shape: vec4f;
@group(1) @binding(1) var pictures: texture_2d_array<f32>;

struct Baking {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) uv: vec2f,
    @location(2) color_and_openness: vec4f,
    @location(3) @interpolate(flat) numbers: vec3u,
}

@vertex
fn to_view(rest: TreeVertex, @builtin(instance_index) number: u32, @builtin(vertex_index) vertex: u32) -> Baking {
    let tile = vec2f(vec2u(number % VIEWS.x, number / VIEWS.x));
    let angles = tile * vec2f(TAU / f32(VIEWS.x), ROW_ANGLE);
    let axes = view_axes(vec3f(sin(angles.x) * cos(angles.y), sin(angles.y), cos(angles.x) * cos(angles.y)));
    let seen = (rest.position - vec3f(0.0, shape.z, 0.0)) * axes / (shape.xyy * VIEW_MARGIN);
    let across = (tile.x + 0.5 + 0.5 * seen.x) / f32(VIEWS.x);
    let clip = vec4f(2.0 * across - 1.0, seen.y, 0.5 + 0.5 * seen.z, 1.0);
    return Baking(clip, rest.normal * axes, rest.uv, rest.color_and_openness, vec3u(rest.picture_and_flags, hashed(vertex)));
}

// Resolving the samples leaves both premultiplied by the coverage.
struct Baked {
    @location(0) color: vec4f,
    // The normal's x and y, the depth, and the openness.
    @location(1) shape: vec4f,
    @builtin(sample_mask) mask: u32,
}

@fragment
fn bake(in: Baking) -> Baked {
    let texel = foliage_texel(pictures, in.uv, in.numbers.xy);
    let paint = in.color_and_openness;
    return Baked(
        vec4f(texel.rgb * paint.rgb * paint.rgb, 1.0),
        vec4f(0.5 + 0.5 * normalize(in.normal).xy, in.clip.z, paint.a),
        coverage_mask(texel.a, in.numbers.z),
    );
}
