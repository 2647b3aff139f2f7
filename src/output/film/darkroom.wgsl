// Sums sub-frames in linear light, and turns their mean into the numbers that a file holds.

override supersample: u32;
override samples: f32;
override sixteen_bits: bool;

// Both are linear and premultiplied.
@group(0) @binding(0) var canvas: texture_2d<f32>;
@group(0) @binding(1) var earlier: texture_2d<f32>;

fn sum_at(pixel: vec2u) -> vec4f {
    var sum = vec4f(0.0);
    for (var index = 0u; index < supersample * supersample; index++) {
        sum += textureLoad(canvas, pixel * supersample + vec2u(index % supersample, index / supersample), 0);
    }
    // Before the first sub-frame, `earlier` is one black texel.
    return sum / f32(supersample * supersample) + textureLoad(earlier, min(pixel, textureDimensions(earlier) - 1u), 0);
}

@fragment
fn add(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return sum_at(vec2u(at.xy));
}

@fragment
fn develop(@builtin(position) at: vec4f) -> @location(0) vec4u {
    let sum = sum_at(vec2u(at.xy));
    let linear = saturate(sum.rgb / max(sum.a, 1e-6));
    let srgb = select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear <= vec3f(0.0031308));
    let levels = vec4u(round(saturate(vec4f(srgb, sum.a / samples)) * select(255.0, 65535.0, sixteen_bits)));
    // Files have the high byte first.
    return select(levels, (levels >> vec4u(8u)) | ((levels & vec4u(255u)) << vec4u(8u)), sixteen_bits);
}
