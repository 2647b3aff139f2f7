//! Public files from many programs, each against the result that other tools give for it.

#[path = "fixtures/pixels.rs"]
mod pixels;

use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};
use leafwright::{
    content::{Alpha, Document, Image, Model, Target},
    source::Files,
};
use pixels::{assert_color, color_at, draw, ink, open};

const A4: [f32; 2] = [595.276, 841.89];
const A4_WIDE: [f32; 2] = [841.89, 595.276];
const LETTER: [f32; 2] = [612.0, 792.0];

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples").join(name)
}

fn page(name: &str) -> Image {
    draw(&open(sample(name)).unwrap().pages()[0]).unwrap()
}

fn middle_of_ink(image: &Image) -> Vec2 {
    let ink = ink(image);
    ink.iter().sum::<Vec2>() / ink.len() as f32
}

#[track_caller]
fn assert_sizes(document: &Document, sizes: &[[f32; 2]]) {
    assert_eq!(document.pages().len(), sizes.len(), "{document:?}");
    for (page, size) in document.pages().iter().zip(sizes) {
        assert!(page.size().unwrap().abs_diff_eq((*size).into(), 0.01), "{page:?}");
    }
}

#[test]
#[ignore = "needs ../shared/samples"]
fn pdfs_have_their_pages_and_something_on_the_first() {
    let stated: [(&str, &[[f32; 2]]); 10] = [
        ("GeoTopo-komprimiert", &[A4; 117]),
        ("pdflatex-4-pages", &[A4; 4]),
        ("pdflatex-image", &[A4]),
        ("habibi-rotated", &[A4_WIDE, A4, A4_WIDE, A4]),
        ("cmyk-image", &[LETTER]),
        ("r6-owner-password", &[[595.3, 841.9]]),
        ("type3_font_nomapping", &[[301.092, 179.783]]),
        ("multipage", &[A4, [595.276, 419.528], [297.638, 419.528]]),
        ("fourpages", &[LETTER; 4]),
        ("ccitt-endofline-true", &[[579.6, 824.4]]),
    ];
    for (name, sizes) in stated {
        let document = open(sample(&format!("pdf/{name}.pdf"))).unwrap();
        assert_sizes(&document, sizes);
        let pages: Vec<_> = document.pages().iter().map(|page| draw(page).unwrap()).collect();
        assert!(!ink(&pages[0]).is_empty(), "{name}");
        assert_eq!(color_at(&pages[0], 0.99, 0.5), [255; 4], "{name}");
    }
}

#[test]
#[ignore = "needs ../shared/samples"]
fn pdfs_are_upright_and_cropped() {
    let stated = [
        ("habibi-rotated.pdf#1", [0.9, 0.1]),
        ("habibi-rotated.pdf#2", [0.9, 0.9]),
        ("habibi-rotated.pdf#3", [0.1, 0.9]),
        ("habibi-rotated.pdf#4", [0.1, 0.1]),
        ("fourpages.pdf", [0.15, 0.1]),
        ("type3_font_nomapping.pdf", [0.5, 0.4]),
        ("GeoTopo-komprimiert.pdf", [0.5, 0.45]),
    ];
    for (name, place) in stated {
        let found = middle_of_ink(&page(&format!("pdf/{name}")));
        assert!(found.abs_diff_eq(place.into(), 0.15), "{name}: {found}");
    }
    let photograph = page("pdf/cmyk-image.pdf");
    let [red, _, blue, _] = color_at(&photograph, 0.5, 0.125);
    assert!(blue > red.saturating_add(30), "the sky is blue");
    assert!(color_at(&photograph, 0.8, 0.8).iter().all(|it| *it > 180), "the wing is white");
}

#[test]
#[ignore = "needs ../shared/samples"]
fn a_locked_pdf_opens_only_with_its_password() {
    let with = |name, password| Document::open(&[sample(name)], password, &Files::default());
    let locked = "pdf/libreoffice-writer-password.pdf";
    assert!(with(locked, None).unwrap_err().message.contains("needs a password"));
    assert!(with(locked, Some("guess")).unwrap_err().message.contains("password is wrong"));
    let document = with(locked, Some("openpassword")).unwrap();
    assert_sizes(&document, &[[595.304, 841.89]]);
    assert!(middle_of_ink(&draw(&document.pages()[0]).unwrap()).y < 0.25);
    assert!(with("pdf/r6-owner-password.pdf", Some("of another file")).is_ok());
}

#[test]
#[ignore = "needs ../shared/samples"]
fn japanese_is_drawn_or_its_font_is_asked_for() {
    let document = open(sample("pdf/jo.pdf")).unwrap();
    assert_sizes(&document, &[[792.0, 612.0]]);
    match draw(&document.pages()[0]) {
        Ok(image) => {
            let (upper, lower): (Vec<Vec2>, _) = ink(&image).iter().partition(|uv| uv.y < 0.5);
            assert!(upper.len() > 1000 && lower.len() > 1000, "{} {}", upper.len(), lower.len());
        }
        Err(error) => assert!(error.to_string().contains("fonts-noto-cjk"), "{error}"),
    }
}

#[test]
#[ignore = "needs ../shared/samples"]
fn a_real_book_has_its_outline_and_links() {
    let book = open(sample("pdf/GeoTopo-komprimiert.pdf")).unwrap();
    let outline = book.outline();
    assert!(outline.iter().any(|it| it.title.ends_with("Topologische Räume") && it.depth == 1));
    assert!(outline.is_sorted_by_key(|heading| heading.page));
    let contents = book.links(3);
    assert!(contents.iter().any(|link| link.target == Target::Page(outline[0].page)));
}

#[test]
#[ignore = "needs ../shared/samples"]
fn images_have_their_sizes() {
    let mut sizes = vec![[200.0; 2]];
    sizes.extend([[32.0; 2]; 5]);
    sizes.extend([[320.0, 240.0], [128.0; 2], [100.0; 2], [100.0; 2]]);
    sizes.extend([[1200.0, 1800.0]; 4]);
    sizes.extend([[300.0; 2], [32.0; 2]]);
    let folder = open(sample("images")).unwrap();
    assert_sizes(&folder, &sizes);
    folder.pages().iter().for_each(|page| drop(draw(page).unwrap()));
}

#[test]
#[ignore = "needs ../shared/samples"]
fn images_are_upright() {
    let upright = page("images/Portrait_1.jpg");
    for number in [3, 5, 6] {
        let turned = page(&format!("images/Portrait_{number}.jpg"));
        let pairs = upright.pixels.iter().zip(&turned.pixels);
        let difference: usize = pairs.map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
        assert!(difference < 2 * upright.pixels.len(), "{number}: {difference}");
    }
    let portrait = page("images/hopper_orientation_6.webp");
    assert_color(color_at(&portrait, 0.95, 0.2), [77, 115, 186, 255], 20);
    assert_color(color_at(&portrait, 0.5, 0.95), [16, 15, 22, 255], 20);
}

#[test]
#[ignore = "needs ../shared/samples"]
fn images_have_their_colours_and_alpha() {
    let stated = [
        ("basn2c16.png", [0.0, 0.0], [255, 255, 0, 255]),
        ("basn0g16.png", [0.39, 0.39], [132, 132, 132, 255]),
        ("basn3p04.png", [0.0, 0.0], [255, 0, 0, 255]),
        ("basi6a08.png", [0.99, 0.0], [255, 0, 8, 255]),
        ("pil_sample_cmyk.jpg", [0.05, 0.02], [255, 0, 0, 255]),
        ("pil_sample_cmyk.jpg", [0.5, 0.9], [0, 0, 0, 255]),
        ("simple.webp", [0.9, 0.9], [255, 127, 42, 255]),
    ];
    for (name, [u, v], color) in stated {
        assert_color(color_at(&page(&format!("images/{name}")), u, v), color, 40);
    }
    for name in ["tbbn3p08.png", "basn4a08.png", "basi6a08.png", "lossy_alpha.webp"] {
        let image = page(&format!("images/{name}"));
        assert!(color_at(&image, 0.0, 0.0)[3] < 8, "{name}");
        assert!(color_at(&image, 0.7, 0.4)[3] > 150, "{name}");
    }
}

fn model(name: &str) -> Model {
    Model::open(&sample("gltf").join(name), &Files::default()).unwrap()
}

#[test]
#[ignore = "needs ../shared/samples"]
fn models_have_their_triangles_extents_and_pictures() {
    let stated = [
        ("BirchTree_1.glb", 1704, [1.702, 3.574, 2.48], false),
        ("kenney-trees/grass-trees.glb", 380, [1.0, 0.636, 1.0], true),
        ("kenney-character/character.glb", 550, [1.2, 1.1, 0.635], true),
        ("01_alpha_mask/01_alpha_mask.gltf", 2, [2.0, 0.0, 2.0], true),
        ("01_color_attribute/01_color_attribute.gltf", 1, [2.0, 0.0, 2.0], false),
        ("Node_NegativeScale/Node_NegativeScale_01.gltf", 54, [15.0, 12.0, 15.0], true),
        ("Buffer_Interleaved/Buffer_Interleaved_03.gltf", 2, [1.0, 1.0, 0.0], true),
        ("box_sparse.glb", 12, [1.0, 1.0, 1.0], false),
        ("TriangleWithoutIndices.gltf", 1, [1.0, 1.0, 0.0], false),
        ("BoxMeshopt.glb", 12, [1.0, 1.0, 1.0], false),
    ];
    for (name, triangles, extent, has_pictures) in stated {
        let model = model(name);
        assert_eq!(model.triangles(), triangles, "{name}");
        assert!(
            model.bounds.size().abs_diff_eq(extent.into(), 0.001),
            "{name}: {:?}",
            model.bounds
        );
        for part in &model.parts {
            assert!(part.vertices.iter().all(|it| Vec3::from(it.normal).is_normalized()), "{name}");
            let picture = part.material.picture.as_ref().map(|picture| draw(picture).unwrap());
            assert_eq!(picture.is_some(), has_pictures, "{name}");
        }
    }
}

#[test]
#[ignore = "needs ../shared/samples"]
fn models_have_their_materials_and_face_outwards() {
    assert_eq!(model("BirchTree_1.glb").parts.len(), 4);
    assert_eq!(
        model("01_alpha_mask/01_alpha_mask.gltf").parts[0].material.alpha,
        Alpha::Mask(0.42)
    );
    let colored = &model("01_color_attribute/01_color_attribute.gltf").parts[0].vertices;
    assert_ne!(colored[0].color, colored[1].color);

    let mirrored = &model("Node_NegativeScale/Node_NegativeScale_01.gltf").parts[1];
    let corners = |it: &[u32; 3]| it.map(|it| Vec3::from(mirrored.vertices[it as usize].position));
    let volume: f32 =
        mirrored.triangles.iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c))).sum();
    assert!(volume > 0.0, "{volume}");
    for vertex in &model("BoxMeshopt.glb").parts[0].vertices {
        assert!((Vec3::from(vertex.normal).dot(vertex.position.into()) - 0.5).abs() < 0.02);
    }
}
