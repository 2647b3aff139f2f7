// import builtin::noise::value_noise;
// Everything here is from 0 to 1, and hashes integers, so every GPU draws the same pattern.

// A random number for each cell of a grid.
fn hash(cell: vec2i) -> f32 {
    var bits = (u32(cell.x) * 0x9e3779b1u) ^ (u32(cell.y) * 0x85ebca77u + 0x27d4eb2fu);
    bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return f32(bits >> 8u) / 16777216.0;
}

// Smooth hills and hollows, about 1 apart.
fn value_noise(place: vec2f) -> f32 {
    let cell = vec2i(floor(place));
    let t = place - floor(place);
    let blend = t * t * t * (t * (6.0 * t - 15.0) + 10.0);
    let below = mix(hash(cell), hash(cell + vec2i(1, 0)), blend.x);
    let above = mix(hash(cell + vec2i(0, 1)), hash(cell + vec2i(1, 1)), blend.x);
    return mix(below, above, blend.y);
}

// Layers of noise, each twice as fine and half as strong as the last.
fn fractal_noise(place: vec2f, layers: i32) -> f32 {
    var sum = vec2f(0.0);
    for (var layer = 0; layer < max(layers, 1); layer++) {
        let scale = exp2(f32(layer));
        sum += vec2f(value_noise(place * scale + 17.3 * f32(layer)), 1.0) / scale;
    }
    return sum.x / sum.y;
}
