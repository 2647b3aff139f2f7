use std::fs;

use glam::Vec2;
use leafwright::content::Image;

use super::{bytes, card, names, run, tool};
use crate::support::{Folder, difference, pixel, share};

/// Neither clear nor solid.
fn soft_share(image: &Image) -> f64 {
    share(image, |pixel| (10..245).contains(&pixel[3]))
}

fn coverage(image: &Image) -> f64 {
    image.pixels.chunks(4).map(|pixel| f64::from(pixel[3]) / 255.0).sum()
}

fn rendered(folder: &Folder, options: &str) -> Image {
    run(folder, &format!("render . -o out.png {options}"), 0);
    folder.picture("out.png")
}

#[test]
fn two_workers_of_gnu_parallel_write_the_bytes_of_one_run() {
    let folder = card();
    folder.write("turn.rhai", r#"fn update(t, dt) { set("sheet.card.params.progress", get("sheet.card.params.progress") + dt); }"#);
    let options = "--fps 8 --shutter 180 --samples 2";
    run(&folder, &format!("render . -o whole/%02d.png --duration 0.75 {options}"), 0);
    let binary = env!("CARGO_BIN_EXE_leafwright");
    let line =
        format!("'{binary}' render . -o parts/%02d.png {options} --frames {{}}..$(({{}} + 2))");
    tool(&folder, "parallel", &["--plain", "-j", "2", &line, ":::", "0", "2", "4"]);

    assert_eq!(names(&folder, "parts"), names(&folder, "whole"));
    let frames = |inner| -> Vec<_> {
        (0..6).map(|it| bytes(&folder, &format!("{inner}/{it:02}.png"))).collect()
    };
    assert!(frames("parts") == frames("whole"));
    assert!(frames("whole").windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn a_resumed_sequence_draws_only_what_is_missing() {
    let folder = card();
    run(&folder, "render . -o f/%d.png --fps 4", 0);
    let [first, second, third] = [0, 1, 2].map(|it| bytes(&folder, &format!("f/{it}.png")));
    fs::remove_file(folder.path("f/1.png")).unwrap();
    folder.write("f/2.png", &third[..60]);
    folder.write("f/3.png", &first);
    run(&folder, "render . -o f/%d.png --fps 4 --resume", 0);
    assert!([1, 2, 3].map(|it| bytes(&folder, &format!("f/{it}.png"))) == [second, third, first]);
}

#[test]
fn alpha_is_straight_and_a_ground_can_be_shadow_alone() {
    let folder = card();
    let at = Vec2::new(60.0, 27.0);
    let solid = pixel(&rendered(&folder, "--time 0"), at);
    let half = pixel(&rendered(&folder, "--alpha --set sheet.card.opacity=0.5"), at);
    assert!(
        half[3].abs_diff(128) <= 1 && (0..3).all(|it| half[it].abs_diff(solid[it]) <= 3),
        "{half:?}"
    );

    let shadowed = rendered(
        &folder,
        "--alpha --set ground.shadows_only=true --set sheet.card.position=[0,0.5,0]",
    );
    assert!(share(&shadowed, |it| it[..3] == [0; 3] && (40..250).contains(&it[3])) > 0.003);
    assert_eq!(pixel(&shadowed, Vec2::ZERO)[3], 0);
}

#[test]
fn sub_frames_blur_what_moves_or_is_out_of_focus_and_keep_its_area() {
    let folder = card();
    folder.write("turn.rhai", r#"tween("sheet.card.position", [-3, 0, 0], 0.2);"#);
    let with = |options: &str| rendered(&folder, &format!("--alpha --time 0.1 {options}"));
    let sharp = with("--bits 8");
    for blurred in ["--shutter 360 --samples 8", "--aperture 1 --focus 2.5 --samples 8"].map(with) {
        assert!(soft_share(&blurred) > 2.0 * soft_share(&sharp));
        assert!((coverage(&blurred) / coverage(&sharp) - 1.0).abs() < 0.03);
    }
    assert!(difference(&with("--aperture 1 --samples 4"), &sharp) < 0.002, "the card is in focus");
}

#[test]
fn supersampling_averages_light_and_sixteen_bits_keep_the_fractions() {
    let folder = card();
    let large = rendered(&folder, "--time 0.4 --size 192x108");
    rendered(&folder, "--time 0.4 --supersample 2 --bits 16");
    let image::DynamicImage::ImageRgba16(small) = image::open(folder.path("out.png")).unwrap()
    else {
        panic!("it has no 16 bits");
    };
    for (x, y, found) in small.enumerate_pixels() {
        let corners = [[0, 0], [1, 0], [0, 1], [1, 1]]
            .map(|[i, j]| Vec2::new((2 * x + i) as f32, (2 * y + j) as f32));
        let light = corners
            .map(|at| leafwright::param::linear_from_srgb(f64::from(pixel(&large, at)[0]) / 255.0));
        let expected = leafwright::param::srgb_from_linear(light.iter().sum::<f64>() / 4.0);
        assert!((f64::from(found[0]) / 65535.0 - expected).abs() < 0.003, "at {x}, {y}");
    }
    assert!(small.iter().any(|level| (64..192).contains(&(level % 257))));
    assert!(bytes(&folder, "out.png").windows(4).any(|chunk| chunk == b"sRGB"));
}

#[test]
fn a_contact_sheet_shows_a_turn_with_or_without_a_script() {
    let folder = card();
    let [first, middle, last] =
        ["0", "0.5", "1"].map(|time| rendered(&folder, &format!("--time {time}")));
    let cell = |sheet: &Image, column: usize| Image {
        size: first.size,
        pixels: sheet.pixels.chunks(4 * 96).skip(column).step_by(3).flatten().copied().collect(),
    };
    let scripted = rendered(&folder, "--contact-sheet 3x1 --size 288x54");
    assert_eq!(
        [0, 1, 2].map(|column| cell(&scripted, column)),
        [first.clone(), middle, last.clone()]
    );
    folder.write("turn.rhai", "");
    let turned = rendered(&folder, "--contact-sheet 3x1 --size 288x54");
    assert_eq!([cell(&turned, 0), cell(&turned, 2)], [first.clone(), last]);
}
