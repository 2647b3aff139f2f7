//! Grids and culling that come of measuring shaders that the product has never seen.

#[path = "../fixtures/shapes.rs"]
mod shapes;

use crate::support::{Folder, RED, checkout, is_like, open, share, view};
use shapes::{SHAPES, psnr, shader};

fn crowd(shape: &str, sheets: &str) -> Folder {
    let scene = format!(
        "[ground]\n[render]\nshadows = 'hard'\n[sheet.crowd]\nshader = 'shape.wgsl'\ncount = 36\n{sheets}"
    );
    Folder::with(&[("shape.wgsl", &shader(shape)), ("scene.toml", &scene)])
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
fn an_effect_that_is_too_brief_or_too_local_to_be_sampled_keeps_its_shape() {
    for when in ["abs(frame.time - 9.0) < 0.01", "length(v.origin.xz - vec2f(2.2, 1.6)) < 0.1"] {
        let folder =
            crowd(&format!("v.position + vec3f(0.0, f32({when}) * sin(3.14 * x), 0.0)"), "");
        let mut runtime = folder.open(&[]);
        let stage = runtime.frame(9.0, view(320, 180)).unwrap().stages.swap_remove(0);
        let points = runtime.renderer.probe(&stage).unwrap().concat();
        assert!(points.iter().any(|point| point.position.y > 1.2), "{when}");
    }
}

#[test]
fn specks_that_bend_both_ways_get_few_triangles() {
    let mut runtime = crowd(SHAPES[3].1, "").open(&[]);
    let stage = runtime.frame(0.0, view(40, 22)).unwrap().stages.swap_remove(0);
    let piece = &stage.pieces[0];
    let area = piece.adapts_to.unwrap().element_product();
    assert!((piece.cells.element_product() as f32) < 4.5 * area, "{} for {area}", piece.cells);
}

/// The `pages` workload, with as few pixels for each page as 10,000 have.
#[test]
fn ripples_are_kept_on_sheets_that_are_a_few_pixels_wide() {
    let shader = shader(SHAPES[0].1).replace("v: Vertex", "v: Vertex, p: Params");
    let folder =
        Folder::with(&[("a.wgsl", &format!("struct Params {{ progress: f32 }}\n{shader}"))]);
    let shader = format!("sheet.pages.shader={:?}", folder.path("a.wgsl"));
    let [measured, fine] = ["render.lod=true", "sheet.pages.grid=[40,28]"].map(|set| {
        let mut runtime = open(&checkout("benches/scenes/pages-100.toml"), &[&shader, set]);
        runtime.picture(6.0, view(208, 117)).unwrap()
    });
    assert!(psnr(&measured, &fine) > 42.0, "{} dB", psnr(&measured, &fine));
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

#[test]
fn culling_leaves_out_most_of_a_crowd_and_changes_no_pixel() {
    let scene = checkout("benches/scenes/pages-1000.toml");
    for sun in ["[0.5,0.8,0.3]", "[-1,0.15,0]"] {
        let [culled, all] = ["render.culling=true", "render.culling=false"].map(|set| {
            let sets = ["camera.position=[0,9,6]", &format!("sun.direction={sun}"), set];
            let mut runtime = open(&scene, &sets);
            (runtime.picture(1.0, view(160, 90)).unwrap(), runtime.renderer.stats.instances)
        });
        assert_eq!((all.1, culled.0.pixels), (1001, all.0.pixels));
        assert!(culled.1 < 400, "{} instances", culled.1);
    }
}

#[test]
fn a_sheet_that_flies_in_from_far_off_is_drawn() {
    let own = "0.params.away = 1000\n35.params.away = 333";
    for (shape, sheets) in
        [("f32(v.index == 35u)", "params.away = 0"), ("f32(p.away == 333.0)", own)]
    {
        let folder = crowd("", &format!("position = [-100, 0, 0]\nspacing = [0, 0]\n{sheets}"));
        let shader = shader(&format!("v.position + vec3f(100.0 * {shape}, 0.0, 0.0)"));
        let shader = shader.replace("v: Vertex", "v: Vertex, p: Params");
        folder.write("shape.wgsl", format!("struct Params {{ away: f32 }}\n{shader}"));
        let sets =
            ["camera.position=[0,9,6]", "camera.target=[0,0,0]", "sheet.crowd.color=#ff0000"];
        let picture = folder.open(&sets).picture(0.0, view(160, 90)).unwrap();
        assert!(share(&picture, |pixel| is_like(pixel, RED)) > 0.01, "{shape}");
    }
}

#[test]
fn a_crowd_that_is_out_of_view_still_shades_a_floor_far_below() {
    let scene = "camera = { position = [30, -26, 8], target = [30, -30, 0] }
        sun.direction = [-1, 1, 0]
        sheet.floor = { position = [20, -30, 0], size = [20, 20], cast_shadows = false }
        sheet.crowd = { count = 16 }";
    let folder = Folder::with(&[("scene.toml", scene)]);
    let [culled, all, unshaded] =
        ["render.culling=true", "render.culling=false", "sheet.crowd.cast_shadows=false"]
            .map(|set| folder.open(&[set]).picture(0.0, view(96, 54)).unwrap().pixels);
    assert!(culled == all && all != unshaded);
}
