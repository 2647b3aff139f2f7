// A table top of oiled planks, for the ground.

import builtin::noise::value_noise;

struct Params {
    /// The wood between the rings. @color @default("#8a6240")
    light: vec3f,
    /// The rings. @color @default("#5e3f29")
    dark: vec3f,
    /// Width of a plank, in metres. @range(0.2, 5) @default(1.9)
    plank: f32,
}

fn deform(v: Vertex) -> vec3f {
    return v.position;
}

fn surface(s: Surface, p: Params) -> Surface {
    let across = s.position.z / p.plank + 0.28;
    let plank = floor(across);
    let at = vec2f(s.position.x / p.plank + 17.3 * plank, across);
    let pixel = fwidth(s.position.z) / p.plank;

    // Fine detail fades before it gets smaller than a pixel.
    let drift = value_noise(at * vec2f(0.45, 2.6));
    let rings = fract(9.0 * across + 5.0 * drift);
    let ring = (smoothstep(0.0, 0.85, rings) - smoothstep(0.85, 1.0, rings) - 0.5) * smoothstep(0.03, 0.0, pixel);
    let pores = (value_noise(at * vec2f(5.0, 170.0)) - 0.5) * smoothstep(0.012, 0.002, pixel);
    let tone = 0.3 + 0.3 * fract(0.618 * plank) + 0.3 * (drift - 0.5) + 0.3 * ring + 0.45 * pores;
    let joint = saturate((0.003 - (0.5 - abs(fract(across) - 0.5))) / pixel + 0.5) * min(0.006 / pixel, 1.0);

    var wood = s;
    wood.color *= mix(p.light, p.dark, saturate(tone)) * (1.0 - 0.6 * joint);
    wood.roughness = 0.7;
    return wood;
}
