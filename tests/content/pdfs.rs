use glam::{UVec2, Vec2};
use leafwright::{
    content::{Document, Heading, Image, Link, Painter, Target},
    diagnostic::Result,
    source::Files,
};

use crate::{
    BLUE, Folder, RED, pdf,
    pixels::{assert_color, color_at, draw, ink, open},
    png,
};

/// One page of 200 x 100 points, with `extra` objects numbered from 5.
fn single(catalog: &str, page: &str, content: &str, extra: &[&str]) -> Document {
    let mut objects = vec![
        format!("<< /Type /Catalog /Pages 2 0 R {catalog} >>"),
        "<< /Type /Pages /Kids [3 0 R] /Count 1 /MediaBox [0 0 200 100] >>".to_owned(),
        format!("<< /Type /Page /Parent 2 0 R /Contents 4 0 R {page} >>"),
        pdf::stream(content),
    ];
    objects.extend(extra.iter().map(|object| object.to_string()));
    open(Folder::new().write("a.pdf", pdf::file(&objects))).unwrap()
}

fn set_in(font: &str, show: &str, extra: &[&str]) -> Result<Image> {
    let resources = format!("/Resources << /Font << /F << /Type /Font {font} >> >> >>");
    draw(&single("", &resources, &format!("BT /F 60 Tf 20 30 Td {show} ET"), extra).pages()[0])
}

/// A font that is not embedded and goes by glyph numbers.
const NUMBERED: &str = "/Subtype /Type0 /BaseFont /UnheardOf /Encoding /Identity-H \
                        /DescendantFonts [<< /Subtype /CIDFontType2 >>]";

fn set_letter(letter: &str, mode: u8) -> Result<Image> {
    let map = pdf::stream(&format!(
        "begincmap 1 begincodespacerange <0000> <FFFF> endcodespacerange \
         1 beginbfchar <0021> <{letter}> endbfchar endcmap"
    ));
    set_in(&format!("{NUMBERED} /ToUnicode 5 0 R"), &format!("{mode} Tr <0021> Tj"), &[&map])
}

#[test]
fn a_page_is_the_same_whatever_was_drawn_before_it() {
    let folder = Folder::new();
    let book = open(folder.write("a.pdf", pdf::book(150))).unwrap();
    let size = UVec2::new(97, 61);
    let mut painter = Painter::default();
    let pages: Vec<_> = book.pages().iter().map(|page| painter.draw(page, size).unwrap()).collect();
    assert_eq!((pages[0].size, pages[0].pixels.len()), (size, 4 * 97 * 61));
    assert_ne!(pages[148], pages[149]);
    for page in [0, 70, 149] {
        assert_eq!(Painter::default().draw(&book.pages()[page], size).unwrap(), pages[page]);
    }
}

#[test]
fn links_and_headings_count_the_pages_of_the_whole_list() {
    let folder = Folder::new();
    let book = folder.write("a.pdf", pdf::book(12));
    let document = Document::open(
        &[folder.write("cover.png", png(RED)), book.clone()],
        None,
        &Files::default(),
    )
    .unwrap();
    let heading = |title: &str, page| Heading { title: title.into(), depth: 0, page };
    assert_eq!(document.outline(), [heading("Chapter 1", 1), heading("Chapter 2", 11)]);
    let next = Link { min: Vec2::new(0.75, 0.9), max: Vec2::ONE, target: Target::Page(2) };
    assert_eq!(document.links(1)[0], next);
    assert!(document.links(0).is_empty() && document.links(99).is_empty());

    let alone = open(format!("{}#11", book.display())).unwrap();
    assert_eq!(alone.outline(), [heading("Chapter 2", 0)]);
    let targets: Vec<_> = alone.links(0).into_iter().map(|link| link.target).collect();
    assert_eq!(targets, [Target::Url("https://example.org/".into())]);
}

#[test]
fn a_link_stays_on_its_mark_through_a_crop_and_a_rotation() {
    for angle in [0, 90, 180, 270] {
        let page = format!(
            "/Rotate {angle} /CropBox [20 10 180 90] \
             /Annots [<< /Subtype /Link /Rect [40 20 60 40] /Dest [3 0 R /Fit] >> \
             << /Subtype /Link /Rect [0 0 99 99] /A << /S /URI /URI (file:///a.exe) >> >>]"
        );
        let document = single("", &page, "1 0 0 rg 40 20 20 20 re f", &[]);
        let size = if angle % 180 == 0 { [160.0, 80.0] } else { [80.0, 160.0] };
        assert_eq!(document.pages()[0].size().unwrap(), size.into());
        let [link] = &document.links(0)[..] else { panic!("only the first is safe") };
        let ink = ink(&draw(&document.pages()[0]).unwrap());
        assert!(
            ink[0].abs_diff_eq(link.min, 0.01) && ink[ink.len() - 1].abs_diff_eq(link.max, 0.01)
        );
    }
}

#[test]
fn a_wide_page_splits_in_either_order_with_its_links() {
    let link = "/Annots [<< /Subtype /Link /Rect [150 0 200 50] /Dest [3 0 R /Fit] >>]";
    let wide = single("", link, "1 0 0 rg 0 0 100 100 re f 0 0 1 rg 100 0 100 100 re f", &[]);
    for (right_first, colors) in [(false, [RED, BLUE]), (true, [BLUE, RED])] {
        let split = wide.split_wide_pages(right_first);
        assert_eq!(split.pages().len(), 2);
        for (index, page) in split.pages().iter().enumerate() {
            assert_eq!(page.size().unwrap(), Vec2::splat(100.0));
            assert!(draw(page).unwrap().pixels.as_chunks().0.iter().all(|it| *it == colors[index]));
            let link = Link { min: Vec2::splat(0.5), max: Vec2::ONE, target: Target::Page(0) };
            assert_eq!(split.links(index), Vec::from_iter((colors[index] == BLUE).then_some(link)));
        }
    }
    let upright = single("", "/Rotate 90", "", &[]);
    assert_eq!(upright.split_wide_pages(false).pages(), upright.pages());
}

#[test]
fn an_outline_has_names_encodings_and_groups_and_may_loop() {
    let catalog = "/Outlines << /First 5 0 R >> /Dests << /old [3 0 R /Fit] >> \
                   /Names << /Dests << /Kids [<< /Names [(new) << /D [3 0 R /Fit] >>] >>] >> >>";
    let items = [
        r"<< /Title (Caf\351 \204 \240) /First 6 0 R /Next 7 0 R >>",
        "<< /Title <FEFF98759762> /A << /S /GoTo /D (new) >> >>",
        "<< /Title (End) /Dest /old /Next 5 0 R >>",
    ];
    let outline = single(catalog, "", "", &items).outline();
    let outline: Vec<_> = outline.iter().map(|it| (it.title.as_str(), it.depth)).collect();
    assert_eq!(outline, [("Café — €", 0), ("页面", 1), ("End", 0)]);
}

#[test]
fn letters_that_the_standard_fonts_lack_come_from_another() {
    let simple = |name| {
        let font = format!(
            "/Subtype /Type1 /BaseFont /Helvetica /Encoding << /Differences [65 /{name}] >>"
        );
        ink(&set_in(&font, "(A) Tj", &[]).unwrap())
    };
    assert!(!simple("afii10024").is_empty() && !simple("eogonek").is_empty());
    let [zhe, ya] = ["0416", "042F"].map(|letter| ink(&set_letter(letter, 0).unwrap()));
    assert!(!zhe.is_empty() && zhe != ya);
}

#[test]
fn text_that_no_font_can_draw_is_an_error_unless_it_is_invisible() {
    let error = set_letter("DBFFDFFD", 0).unwrap_err().to_string();
    assert!(error.contains("a.pdf#1") && error.contains("install"), "{error}");
    assert_eq!(color_at(&set_letter("DBFFDFFD", 3).unwrap(), 0.5, 0.5), [255; 4]);
    assert!(set_in(NUMBERED, "<0021> Tj", &[]).unwrap_err().message.contains("UnheardOf"));
}

#[test]
fn a_damaged_image_fails_its_page_each_time() {
    let image = "<< /Subtype /Image /Width 8 /Height 8 /BitsPerComponent 8 /ColorSpace /DeviceRGB \
                 /Filter /DCTDecode /Length 4 >>\nstream\nnone\nendstream";
    let resources = "/Resources << /XObject << /I 5 0 R >> >>";
    let document = single("", resources, "99 0 0 99 0 0 cm /I Do", &[image]);
    let mut painter = Painter::default();
    for _ in 0..2 {
        let error = painter.draw(&document.pages()[0], UVec2::splat(50)).unwrap_err();
        assert!(error.message.contains("an image cannot be decoded"), "{error}");
    }
}

#[test]
fn a_pdf_cut_anywhere_opens_or_is_named() {
    let (folder, bytes) = (Folder::new(), pdf::book(2));
    for length in (0..bytes.len()).step_by(41) {
        let drawn =
            open(folder.write("a.pdf", &bytes[..length])).and_then(|it| draw(&it.pages()[0]));
        assert!(drawn.err().is_none_or(|error| error.message.contains("a.pdf")));
    }
}

/// A page that is all one JPEG: red above, and blue below.
fn scan(page: &str, content: &str, keys: &str) -> Result<Image> {
    let halves = image::RgbaImage::from_fn(400, 400, |_, y| [RED, BLUE][y as usize / 200].into());
    let mut jpeg = std::io::Cursor::new(Vec::new());
    image::DynamicImage::from(halves).write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
    let keys = format!("/ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /DCTDecode {keys}");
    let states = if content.contains(" gs ") { "/ExtGState << /Half << /ca 0.5 >> >>" } else { "" };
    let objects = [
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        "<< /Type /Pages /Kids [3 0 R] /Count 1 /MediaBox [0 0 200 100] >>".into(),
        format!(
            "<< /Type /Page /Parent 2 0 R /Contents 4 0 R {page} \
             /Resources << /XObject << /I 5 0 R >> {states} >> >>"
        )
        .into(),
        pdf::stream(content).into(),
        pdf::image([400, 400], &keys, jpeg.get_ref()),
    ];
    let document = open(Folder::new().write("a.pdf", pdf::file(&objects)))?;
    Painter::default().draw(&document.pages()[0], UVec2::splat(90))
}

#[test]
fn a_scan_shows_all_that_its_page_does_to_it() {
    const WHOLE: &str = "200 0 0 100 0 0 cm /I Do";
    const WHITE: [u8; 4] = [255; 4];
    let cases = [
        ("", WHOLE.into(), "", [RED, BLUE]),
        ("/Rotate 180", WHOLE.into(), "", [BLUE, RED]),
        ("", "-200 0 0 -100 200 100 cm /I Do".into(), "", [BLUE, RED]),
        ("", "q 200 0 0 100 0 0 cm /I Do Q 200 0 0 100 0 50 cm /I Do".into(), "", [BLUE, BLUE]),
        ("/CropBox [0 0 200 50]", WHOLE.into(), "", [BLUE, BLUE]),
        ("", "200 0 0 50 0 0 cm /I Do".into(), "", [WHITE, BLUE]),
        ("", format!("0 50 200 50 re W n {WHOLE}"), "", [RED, WHITE]),
        ("", format!("{WHOLE} 1 g 0 0 1 0.5 re f"), "", [RED, WHITE]),
        ("", format!("/Half gs {WHOLE}"), "", [[255, 127, 127, 255], [127, 127, 255, 255]]),
        ("", WHOLE.into(), "/Decode [1 0 0 1 1 0]", [BLUE, RED]),
    ];
    for (page, content, keys, colors) in cases {
        let image = scan(page, &content, keys).unwrap();
        assert_color(color_at(&image, 0.5, 0.1), colors[0], 4);
        assert_color(color_at(&image, 0.5, 0.9), colors[1], 4);
    }
}
