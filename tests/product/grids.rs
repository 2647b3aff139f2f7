//! Grids that are chosen by measuring shaders that the product has never seen.

use leafwright::content::Image;

use crate::support::{Folder, view};

/// Each is the body of `deform`, with `x` and `z` from 0 to 1.
const SHAPES: [(&str, &str); 5] = [
    (
        "ripple",
        "v.position + vec3f(0.0, 0.06 * sin(19.0 * x + 5.0 * frame.time + 9.0 * v.random), 0.0)",
    ),
    ("swell", "v.position + vec3f(0.0, 0.02 * frame.time * sin(12.0 * z), 0.0)"),
    (
        "twist",
        "vec3f(v.position.x, v.position.z * vec2f(sin(2.0 * x), cos(2.0 * x)) + vec2f(1.0, 0.0))",
    ),
    (
        "fold",
        "v.position + vec3f(0.0, 0.4 * (1.0 + tanh(14.0 * (x + 0.4 * z - 0.4 - 0.5 * v.random))), 0.0)",
    ),
    ("placed", "v.position + vec3f(0.0, 0.02 * max(v.origin.x, 0.0) * sin(12.0 * z), 0.0)"),
];

fn psnr(a: &Image, b: &Image) -> f64 {
    let errors = a.pixels.iter().zip(&b.pixels).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2));
    let mean = errors.sum::<f64>() / (3.0 * f64::from(a.size.element_product()));
    10.0 * (255.0 * 255.0 / mean).log10()
}

fn crowd(shape: &str, sheets: &str) -> Folder {
    let shader = format!(
        "fn deform(v: Vertex) -> vec3f {{ let x = v.uv.x; let z = v.uv.y; return {shape} + vec3f(0.0, 0.3, 0.0); }}"
    );
    let scene = format!(
        "[ground]\n[render]\nshadows = 'hard'\n[sheet.crowd]\nshader = 'shape.wgsl'\ncount = 36\n{sheets}"
    );
    Folder::with(&[("shape.wgsl", &shader), ("scene.toml", &scene)])
}

#[test]
fn a_measured_grid_is_as_good_as_a_fine_one_and_has_fewer_triangles() {
    for (name, shape) in SHAPES {
        let folder = crowd(shape, "");
        let [measured, fine] = [&[][..], &["sheet.crowd.grid=[40,28]"]].map(|sets| {
            let mut runtime = folder.open(sets);
            runtime.picture(0.0, view(320, 180)).unwrap();
            (runtime.picture(9.0, view(320, 180)).unwrap(), runtime.renderer.stats.triangles)
        });
        let psnr = psnr(&measured.0, &fine.0);
        assert!(psnr > 42.0, "{name}: {psnr} dB");
        assert!(2 * measured.1 < fine.1, "{name}: {} triangles", measured.1);
    }
}

#[test]
fn a_grid_depends_on_the_frame_and_not_on_those_before_it() {
    let folder = crowd(SHAPES[1].1, "");
    let mut played = folder.open(&[]);
    (0..20).for_each(|step| drop(played.frame(f64::from(step) / 2.0, view(160, 90)).unwrap()));
    let [played, sought] = [played, folder.open(&[])].map(|mut it| it.picture(9.9, view(160, 90)));
    assert_eq!(played.unwrap().pixels, sought.unwrap().pixels);
}

#[test]
fn sheets_with_values_of_their_own_are_measured_together() {
    let own: String = (0..36).map(|n| format!("{n}.color = '#ff{n:02}00'\n")).collect();
    let mut runtime = crowd("v.position", &own).open(&[]);
    let stage = runtime.frame(0.0, view(640, 360)).unwrap().stages.swap_remove(0);
    let sheets = stage.pieces.iter().filter(|piece| !piece.owner.is_ground);
    assert_eq!(sheets.map(|piece| piece.vertex_count()).collect::<Vec<_>>(), [4; 36]);
}
