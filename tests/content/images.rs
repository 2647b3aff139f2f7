use glam::{UVec2, Vec2};
use image::{
    DynamicImage, ImageBuffer, ImageEncoder, ImageFormat, Luma,
    codecs::{jpeg::JpegEncoder, png::PngEncoder, webp::WebPEncoder},
};
use leafwright::{
    content::{Painter, placeholder},
    diagnostic::Diagnostic,
};
use moxcms::ColorProfile;

use crate::{
    BLUE, Folder, RED, encoded, halves,
    pixels::{assert_color, color_at, draw, ink, open},
    png,
};

fn svg(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20">{body}</svg>"#)
}

fn write(image: impl Into<DynamicImage>, encoder: impl ImageEncoder) {
    image.into().write_with_encoder(encoder).unwrap();
}

#[test]
fn every_format_is_known_by_its_bytes() {
    use ImageFormat::*;
    for format in [Png, Jpeg, WebP, Gif, Bmp, Tiff] {
        let folder = Folder::new();
        let picture = folder.picture("a.PNG", encoded(halves(64, 32, RED, BLUE), format));
        assert_eq!(picture.size().unwrap(), Vec2::new(64.0, 32.0));
        let image = draw(&picture).unwrap();
        assert_color(color_at(&image, 0.2, 0.5), RED, 4);
        assert_color(color_at(&image, 0.8, 0.5), BLUE, 4);
    }
}

#[test]
fn exif_turns_a_picture_before_it_is_split() {
    let quarter_turn = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0".to_vec();
    let (mut jpeg, mut webp) = (Vec::new(), Vec::new());
    let mut encoder = JpegEncoder::new(&mut jpeg);
    encoder.set_exif_metadata(quarter_turn.clone()).unwrap();
    write(halves(64, 128, RED, BLUE), encoder);
    let mut encoder = WebPEncoder::new_lossless(&mut webp);
    encoder.set_exif_metadata([b"Exif\0\0".to_vec(), quarter_turn].concat()).unwrap();
    write(halves(64, 128, RED, BLUE), encoder);
    for bytes in [jpeg, webp] {
        let folder = Folder::new();
        let document = open(folder.write("a.jpg", bytes)).unwrap();
        assert_eq!(document.pages()[0].size().unwrap(), Vec2::new(128.0, 64.0));
        let half = draw(&document.split_wide_pages(false).pages()[1]).unwrap();
        assert_color(color_at(&half, 0.5, 0.2), RED, 4);
        assert_color(color_at(&half, 0.5, 0.8), BLUE, 4);
    }
}

#[test]
fn a_profile_is_applied_and_keeps_alpha() {
    let tagged = |image: DynamicImage, profile: Vec<u8>| {
        let mut bytes = Vec::new();
        let mut encoder = PngEncoder::new(&mut bytes);
        encoder.set_icc_profile(profile).unwrap();
        write(image, encoder);
        color_at(&draw(&Folder::new().picture("a.png", bytes)).unwrap(), 0.5, 0.5)
    };
    let tan = || halves(400, 400, [200, 100, 50, 128], [200, 100, 50, 128]).into();
    let grey = ImageBuffer::from_pixel(4, 4, Luma([0x8080_u16])).into();
    assert_color(
        tagged(tan(), ColorProfile::new_display_p3().encode().unwrap()),
        [215, 93, 31, 128],
        2,
    );
    assert_color(
        tagged(grey, ColorProfile::new_gray_with_gamma(1.0).encode().unwrap()),
        [188, 188, 188, 255],
        2,
    );
    assert_eq!(tagged(tan(), b"not a profile".to_vec()), [200, 100, 50, 128]);
}

#[test]
fn hidden_colour_does_not_bleed_when_resized() {
    let folder = Folder::new();
    let bytes = encoded(halves(64, 64, RED, [0, 255, 0, 0]), ImageFormat::Png);
    let image = Painter::default().draw(&folder.picture("a.png", bytes), UVec2::ONE).unwrap();
    assert_color(color_at(&image, 0.0, 0.0), [255, 0, 0, 128], 2);
}

#[test]
fn an_image_cut_short_is_damaged() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = ImageBuffer::from_fn(64, 128, |_, _| image::Rgb([random.u8(..); 3]));
    let folder = Folder::new();
    for format in [ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::WebP, ImageFormat::Gif] {
        let bytes = encoded(noise.clone(), format);
        let error = draw(&folder.picture("a.jpg", &bytes[..bytes.len() / 2])).unwrap_err();
        assert!(error.message.contains("a.jpg: it is damaged"), "{error}");
    }
}

#[test]
fn a_jpeg_may_have_a_trailer_or_no_end_marker() {
    let (folder, bytes) = (Folder::new(), encoded(halves(64, 64, RED, BLUE), ImageFormat::Jpeg));
    let plain = draw(&folder.picture("a.jpg", &bytes)).unwrap();
    assert_eq!(draw(&folder.picture("c.jpg", &bytes[..bytes.len() - 2])).unwrap(), plain);
    assert_eq!(
        draw(&folder.picture("b.jpg", [&bytes[..], b"a phone's video"].concat())).unwrap(),
        plain
    );
}

#[test]
fn a_large_jpeg_drawn_small_looks_as_its_pixels_do() {
    // The sides are no multiples of a block, so that every reduction ends partway through a pixel.
    let ripple = |at: u32| (128.0 + 100.0 * (at as f32 / 9.0).sin()) as u8;
    let ripples = ImageBuffer::from_fn(801, 601, |x, y| image::Rgb([ripple(x), ripple(y), 90]));
    let folder = Folder::new();
    let jpeg = encoded(ripples.clone(), ImageFormat::Jpeg);
    let exact = folder.picture("a.png", encoded(ripples, ImageFormat::Png));
    for side in [60, 140, 210, 290] {
        let small = |picture: &_| Painter::default().draw(picture, UVec2::splat(side));
        let lossy = folder.picture("a.jpg", &jpeg);
        let pairs = small(&lossy).unwrap().pixels.into_iter().zip(small(&exact).unwrap().pixels);
        let error: u32 = pairs.map(|(a, b)| u32::from(a.abs_diff(b))).sum();
        assert!(error < 2 * 4 * side * side, "{side}: {error}");
        let cut = folder.picture("b.jpg", &jpeg[..jpeg.len() / 2]);
        assert!(small(&cut).unwrap_err().message.contains("damaged"));
        assert!(small(&folder.picture("c.jpg", &jpeg[..jpeg.len() - 2])).is_ok());
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let folder = Folder::new();
    let mut huge = encoded(halves(4, 4, RED, RED), ImageFormat::Gif);
    huge[6..10].fill(0x7f);
    assert!(draw(&folder.picture("a.gif", huge)).unwrap_err().message.contains("over the limit"));
    let small = folder.picture("a.png", png(RED));
    for side in [0, 16_385] {
        assert!(Painter::default().draw(&small, UVec2::new(side, 1)).is_err());
    }
}

#[test]
fn an_svg_is_stretched_and_keeps_straight_alpha() {
    let folder = Folder::new();
    let path = folder
        .write("a.svg", svg(r#"<rect x="20" width="20" height="20" fill="red" opacity="0.5"/>"#));
    let document = open(path).unwrap();
    assert_eq!(document.pages()[0].size().unwrap(), Vec2::new(40.0, 20.0));
    let image = draw(&document.pages()[0]).unwrap();
    assert_color(color_at(&image, 0.9, 0.9), [255, 0, 0, 128], 1);
    assert_eq!(color_at(&image, 0.4, 0.9)[3], 0);
    let right = draw(&document.split_wide_pages(true).pages()[0]).unwrap();
    assert_color(color_at(&right, 0.1, 0.1), [255, 0, 0, 128], 1);
}

#[test]
fn an_svg_follows_the_picture_it_links_to() {
    let folder = Folder::new();
    let path =
        folder.write("a.svg", svg(r#"<image href="my%20photo.png" width="40" height="20"/>"#));
    let before = open(&path).unwrap().pages()[0].clone();
    assert!(draw(&before).unwrap_err().message.contains("my photo.png: no such file"));
    folder.write("my photo.png", png(BLUE));
    let after = open(&path).unwrap().pages()[0].clone();
    assert_ne!(before, after);
    assert_eq!(color_at(&draw(&after).unwrap(), 0.5, 0.5), BLUE);
}

#[test]
fn svg_text_takes_a_linked_font_or_says_that_there_is_none() {
    let folder = Folder::new();
    folder.write("mono.ttf", epaint_default_fonts::HACK_REGULAR);
    let set = |family: &str, text: &str| {
        let style = "<style>@font-face { font-family: 'Own'; src: url('mono.ttf') }</style>";
        let text = format!(r#"<text y="15" font-family="{family}">{text}</text>"#);
        draw(&folder.picture("a.svg", svg(&format!("{style}{text}"))))
    };
    assert_eq!(set("Own", "leaf").unwrap(), set("Hack", "leaf").unwrap());
    assert_ne!(set("Own", "leaf").unwrap(), set("Unheard Of", "leaf").unwrap());
    assert!(!ink(&set("Unheard Of", "leaf").unwrap()).is_empty());
    assert!(set("Own", "a\u{10fffd}").unwrap_err().message.contains("no installed font"));
}

#[test]
fn a_placeholder_keeps_any_reason_on_the_page() {
    let short = Diagnostic::new("it is empty");
    let long = Diagnostic::new("</text> & \0 a/long/path/".repeat(90)).help("x".repeat(900));
    for aspect in [0.3, 0.7, 3.0, f32::NAN] {
        let [short, long] = [&short, &long].map(|it| placeholder(it, aspect, UVec2::splat(600)));
        assert!(long.pixels.as_chunks::<4>().0.iter().all(|pixel| pixel[3] == 255));
        assert!(!ink(&short).is_empty() && ink(&long).len() > ink(&short).len());
        assert!(ink(&long).iter().all(|uv| uv.abs_diff_eq(Vec2::splat(0.5), 0.48)));
    }
}
