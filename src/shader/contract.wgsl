// What every shader can use without importing it. Each pass is compiled as this file, then one
// snippet of the user's shader, then the pass's own code.

// A point of an object, for `deform`.
struct Vertex {
    // At rest, in object space.
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    color: vec4f,
    // Of the whole object at rest. A sheet's is (width, 0, height).
    size: vec3f,
    // The instance: its place in the world, its number, and a number of its own from 0 to 1.
    origin: vec3f,
    rotation: mat3x3f,
    scale: vec3f,
    index: u32,
    random: f32,
}

// A pixel of an object, for `surface`.
struct Surface {
    uv: vec2f,
    front: bool,
    // Deformed, in world space.
    position: vec3f,
    normal: vec3f,
    // As in Vertex.
    size: vec3f,
    index: u32,
    random: f32,
    // What `surface` may change. Colours are linear.
    color: vec3f,
    alpha: f32,
    roughness: f32,
    emission: vec3f,
}

struct Frame {
    eye: vec3f,
    // In seconds.
    time: f32,
    forward: vec3f,
    // World positions are relative to this, which follows a distant camera.
    anchor: vec3f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// The `Params` of every instance. `effect_deform` and `effect_surface` read a record at word `at`.
@group(0) @binding(1) var<storage, read> param_words: array<u32>;
@group(0) @binding(2) var repeating: sampler;
@group(0) @binding(3) var clamped: sampler;

// A picture's value at `uv`. It repeats outside 0 to 1.
fn sample(picture: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(picture, repeating, uv, 0.0);
}

// Names that start with `effect_` are out of a shader's reach.

// Stands in for `sample` in `surface`, where there are pixels to choose a mipmap by.
fn effect_sample_filtered(picture: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSample(picture, repeating, uv);
}
