// How light colours a surface. Either `light.wgsl` says how much of it arrives, or `land/light.wgsl`.

override SOFT_SHADOWS: bool;

@group(3) @binding(3) var shadow_map: texture_depth_2d;
@group(3) @binding(4) var shadow_test: sampler_comparison;

struct Daylight {
    sun: f32,
    sky: f32,
    // The cosine of the angle between the normal and the sun.
    squareness: f32,
}

// From 0 to 1, and evenly spread over any few pixels (Jimenez's interleaved gradient noise).
fn pixel_noise(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}

// The sun's highlight, and the sheen of the sky at a slant.
fn shine(surface: Surface, sun: vec3f, sky: vec3f) -> vec3f {
    let gloss = 1.0 - saturate(surface.roughness);
    if gloss == 0.0 {
        return vec3f(0.0);
    }
    let to_eye = normalize(frame.eye - surface.position);
    let aligned = saturate(dot(surface.normal, normalize(to_eye + view.to_sun)));
    let width = mix(0.6, 0.07, gloss);
    let spread = width / (aligned * aligned * (width * width - 1.0) + 1.0);
    let slant = pow(1.0 - saturate(dot(surface.normal, to_eye)), 5.0);
    return gloss * (0.012 * spread * spread * sun + 0.3 * slant * sky);
}

// `through` is the light that comes from its other side.
fn shaded(surface: Surface, seen: Daylight, through: vec3f, shade: f32) -> vec3f {
    let sky = view.ambient * seen.sky * ambient_tint(0.5 + 0.5 * surface.normal.y);
    let direct = saturate(seen.squareness) * view.sun * seen.sun;
    let color = exposed(surface.color, sky + direct + through) * shade + shine(surface, direct, sky) + surface.emission;
    return hazed(color, surface.position);
}

// As in a normal map, whose numbers are those of the stored picture.
fn normal_color(normal: vec3f) -> vec4f {
    let stored = 0.5 + 0.5 * normal;
    return vec4f(select(pow((stored + 0.055) / 1.055, vec3f(2.4)), stored / 12.92, stored < vec3f(0.04045)), 1.0);
}
