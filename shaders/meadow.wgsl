// Grass with dry and bare patches, for an endless ground.

import builtin::noise::value_noise;

struct Params {
    /// @color @default("#4a6826")
    lush: vec3f,
    /// @color @default("#748036")
    dry: vec3f,
    /// @color @default("#5d4c33")
    earth: vec3f,
    /// Width of a dirt track along z, in metres. @range(0, 20)
    track: f32,
}

fn deform(v: Vertex) -> vec3f {
    return v.position;
}

// Noise around zero, with blotches `size` metres across. It fades before they get smaller than a pixel.
fn blotches(place: vec2f, size: f32, pixel: f32) -> f32 {
    if pixel > size {
        return 0.0;
    }
    let turned = mat2x2f(0.8, 0.6, -0.6, 0.8) * place;
    return (value_noise(turned / size) - 0.5) * (1.0 - smoothstep(0.3 * size, size, pixel));
}

fn surface(s: Surface, p: Params) -> Surface {
    // The uv stays put on the ground, whereas `s.position` is bent.
    let near = (s.uv - 0.5) * s.size.xz;
    let pixel = length(fwidth(s.uv) * s.size.xz);
    let place = near + frame.anchor.xz;
    let broad = blotches(place, 41.0, pixel);
    let medium = blotches(place, 4.3, pixel);
    let fine = blotches(place, 0.4, pixel) + 1.4 * blotches(place, 0.03, pixel);

    let grass = mix(p.lush, p.dry, saturate(0.35 + 1.1 * broad + 0.5 * medium));
    let worn = smoothstep(0.3, 0.65, medium - 0.4 * broad + 0.3 * fine);
    let on_track = saturate((p.track / 2.0 - abs(place.x) + 0.5 * fine + medium) / (0.4 + pixel));
    let track = f32(p.track > 0.0) * on_track;

    var ground = s;
    ground.color *= mix(grass, p.earth * (1.0 + 1.6 * track), max(0.6 * worn, track)) * (1.0 + 0.4 * fine);
    return ground;
}
