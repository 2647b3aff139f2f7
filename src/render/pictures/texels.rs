//! Prepares a picture's pixels for filtering, which the GPU does in linear light.

use std::sync::LazyLock;

use glam::UVec2;

use crate::{
    content::Image,
    param::{linear_from_srgb, srgb_from_linear},
};

/// Light is counted in this many steps, which is enough to tell the darkest bytes apart.
const FULL: u32 = (1 << 14) - 1;

/// From a channel's bytes to the quantity that they stand for, and back.
struct Encoding {
    decoded: [u32; 256],
    encoded: Vec<u8>,
}

static SRGB: LazyLock<Encoding> =
    LazyLock::new(|| Encoding::new(linear_from_srgb, srgb_from_linear));
static PLAIN: LazyLock<Encoding> = LazyLock::new(|| Encoding::new(|it| it, |it| it));

impl Encoding {
    fn new(decode: fn(f64) -> f64, encode: fn(f64) -> f64) -> Self {
        let full = f64::from(FULL);
        let byte = |step| (encode(f64::from(step) / full) * 255.0).round() as u8;
        Self {
            decoded: std::array::from_fn(|it| (decode(it as f64 / 255.0) * full).round() as u32),
            encoded: (0..=FULL).map(byte).collect(),
        }
    }

    fn decode(&self, byte: u8) -> u32 {
        self.decoded[byte as usize]
    }
}

/// So that filtering leaves no fringe around a cut-out.
pub fn premultiply(image: &mut Image) {
    let srgb = &*SRGB;
    for [color @ .., alpha] in image.pixels.as_chunks_mut::<4>().0 {
        let light = |byte| (srgb.decode(byte) * u32::from(*alpha) + 127) / 255;
        *color = color.map(|byte| srgb.encoded[light(byte) as usize]);
    }
}

/// The next mipmap: a bilinear sample at the middle of each of its texels.
pub fn halved(image: &Image, is_data: bool) -> Image {
    let size = (image.size / 2).max(UVec2::ONE);
    let color = if is_data { &*PLAIN } else { &*SRGB };
    let encodings = [color, color, color, &*PLAIN];
    let rows: Vec<_> = image.pixels.as_chunks::<4>().0.chunks(image.size.x as usize).collect();
    let columns = neighbours(image.size.x, size.x);
    let mut texels = Vec::with_capacity(size.element_product() as usize);
    for (top, bottom, down) in neighbours(image.size.y, size.y) {
        let (top, bottom) = (rows[top], rows[bottom]);
        texels.extend(columns.iter().map(|&(left, right, across)| {
            let [a, b, c, d] = [top[left], top[right], bottom[left], bottom[right]];
            // Most of a page is bare paper.
            if a == b && b == c && c == d {
                return a;
            }
            let mut texel = [0; 4];
            for (channel, encoding) in encodings.iter().enumerate() {
                let above = mix(encoding.decode(a[channel]), encoding.decode(b[channel]), across);
                let below = mix(encoding.decode(c[channel]), encoding.decode(d[channel]), across);
                let step = (mix(above, below, down) + (1 << 15)) >> 16;
                texel[channel] = encoding.encoded[step as usize];
            }
            texel
        }));
    }
    Image { size, pixels: texels.into_flattened() }
}

/// For each texel of a shorter line, the two of the longer that its middle lies between, and the
/// second one's share in 256ths.
fn neighbours(longer: u32, shorter: u32) -> Vec<(usize, usize, u32)> {
    let around = |texel: u32| {
        let middle = (f64::from(texel) + 0.5) * f64::from(longer) / f64::from(shorter) - 0.5;
        (middle as usize, middle.ceil() as usize, (middle.fract() * 256.0).round() as u32)
    };
    (0..shorter).map(around).collect()
}

/// 256 times too large.
fn mix(first: u32, second: u32, share: u32) -> u32 {
    first * (256 - share) + second * share
}

#[cfg(test)]
mod tests {
    use super::*;

    fn image(size: [u32; 2], greys: &[u8]) -> Image {
        Image { size: size.into(), pixels: greys.iter().flat_map(|grey| [*grey; 4]).collect() }
    }

    #[test]
    fn colours_are_averaged_as_light_and_the_rest_as_numbers() {
        let chequers = image([2, 2], &[0, 255, 255, 0]);
        assert_eq!(halved(&chequers, false).pixels, [188, 188, 188, 128]);
        assert_eq!(halved(&chequers, true).pixels, [128; 4]);
    }

    #[test]
    fn an_odd_line_is_sampled_at_the_middles_of_the_shorter_one() {
        let ramp = [0, 40, 80, 120, 160];
        assert_eq!(halved(&image([5, 1], &ramp), true), image([2, 1], &[30, 130]));
        assert_eq!(halved(&image([1, 5], &ramp), true), image([1, 2], &[30, 130]));
    }

    #[test]
    fn an_opaque_pixel_is_its_own_premultiple() {
        let pixels = (0..=255).flat_map(|grey| [grey, grey, grey, 255]).collect();
        let ramp = Image { size: UVec2::new(256, 1), pixels };
        let mut premultiplied = ramp.clone();
        premultiply(&mut premultiplied);
        assert_eq!(premultiplied.pixels, ramp.pixels);
    }
}
