// Halves a picture.

@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;

@fragment
fn halve(in: Corner) -> @location(0) vec4f {
    return textureSampleLevel(larger, smoothly, in.uv, 0.0);
}
