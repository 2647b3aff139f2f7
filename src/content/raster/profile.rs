//! ICC profiles. One that is damaged or does not fit the pixels is ignored, as browsers do.

use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions};

/// Converts RGBA pixels from an RGB or a grey profile.
pub fn to_srgb(pixels: &mut [u8], profile: &[u8]) {
    let Ok(profile) = ColorProfile::new_from_slice(profile) else { return };
    match profile.color_space {
        DataColorSpace::Rgb => _ = convert(pixels, &profile, Layout::Rgba),
        DataColorSpace::Gray => {
            let mut ramp: Vec<u8> = (0..=u8::MAX).collect();
            if convert(&mut ramp, &profile, Layout::Gray) {
                for [rgb @ .., _] in pixels.as_chunks_mut::<4>().0 {
                    *rgb = [ramp[usize::from(rgb[0])]; 3];
                }
            }
        }
        _ => {}
    }
}

/// Converts CMYK pixels to opaque RGBA. Without a profile, the inks are taken to be perfect.
pub fn inks_to_srgb(pixels: &mut [u8], profile: Option<&[u8]>) {
    let profile = profile.and_then(|profile| ColorProfile::new_from_slice(profile).ok());
    let profile = profile.filter(|profile| profile.color_space == DataColorSpace::Cmyk);
    let converted = profile.is_some_and(|profile| convert(pixels, &profile, Layout::Rgba));
    for [colors @ .., last] in pixels.as_chunks_mut::<4>().0 {
        if !converted {
            *colors = colors.map(|ink| (u16::from(!ink) * u16::from(!*last) / 255) as u8);
        }
        *last = u8::MAX;
    }
}

/// Whether the profile could be used.
fn convert(pixels: &mut [u8], profile: &ColorProfile, layout: Layout) -> bool {
    const CHUNK: usize = 16 << 10;
    let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
    profile.create_transform_8bit(layout, &srgb, layout, options).is_ok_and(|transform| {
        let mut before = Vec::new();
        pixels.chunks_mut(CHUNK).all(|chunk| {
            chunk.clone_into(&mut before);
            transform.transform(&before, chunk).is_ok()
        })
    })
}
