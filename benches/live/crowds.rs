//! What automatic detail costs the picture, and scenes with many shaders.

#[path = "../../tests/fixtures/shapes.rs"]
mod shapes;

use std::{fs, path::Path};

use glam::UVec2;
use leafwright::{
    cli::bench::measure,
    content::Image,
    runtime::{Options, Request, Runtime},
};
use serde_json::{Value, json};

use super::{saves::launch, view};
use shapes::{SHAPES, psnr, shader};

const SIZE: UVec2 = UVec2::new(1920, 1080);

fn open(scene: &Path, sets: &[&str]) -> Runtime {
    let assignments = sets.iter().map(|set| set.parse().expect("it is an assignment")).collect();
    Runtime::open(Request { input: scene.into(), assignments }, Options::default())
        .expect("the scene loads")
}

fn picture(runtime: &mut Runtime) -> Image {
    runtime.picture(6.0, view(SIZE.x, SIZE.y)).expect("it draws")
}

fn decibels(a: &Image, b: &Image) -> f64 {
    (10.0 * psnr(a, b)).round() / 10.0
}

/// The `pages` workload, with its own shader and with others, against a grid of 40x28.
pub fn grids() -> Value {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let with_progress = |shape| {
        let shader = shader(shape).replace("v: Vertex", "v: Vertex, p: Params");
        format!("struct Params {{ progress: f32 }}\n{shader}")
    };
    let mut shaders = vec![("roll", "builtin:spine_roll".into())];
    for (name, shape) in SHAPES {
        let path = folder.path().join(format!("{name}.wgsl"));
        fs::write(&path, with_progress(shape)).expect("it is written");
        shaders.push((name, path));
    }
    let compare = |count: u32, shader: &Path| {
        let scene = format!("benches/scenes/pages-{count}.toml");
        let shader = format!("sheet.pages.shader={}", json!(shader));
        let fine = picture(&mut open(scene.as_ref(), &[&shader, "sheet.pages.grid=[40,28]"]));
        let mut runtime = open(scene.as_ref(), &[&shader]);
        let report = measure(&mut runtime, SIZE, 5, 20).expect("it draws");
        let frame = runtime.frame(6.0, view(SIZE.x, SIZE.y)).expect("it composes");
        json!({
            "grid": frame.stages[0].pieces[0].cells.to_array(),
            "psnr_db": decibels(&picture(&mut runtime), &fine),
            "frame_ms": report["frame_ms"]["median"],
        })
    };
    let by_count = |shader: &Path| -> Value {
        [100, 1000, 10_000]
            .map(|count| (count.to_string(), compare(count, shader)))
            .into_iter()
            .collect()
    };
    shaders.iter().map(|(name, shader)| (*name, by_count(shader))).collect()
}

/// The `forest` workload against its full meshes. Its trees are 26 pixels high at 400 m, where the
/// workload's own levels end.
pub fn canopy() -> Value {
    let settings = ["render.lod=false", "render.lod=true", "forest.woods.impostor_size=26"];
    let [full, usual, given] = settings
        .map(|set| picture(&mut open("benches/scenes/forest-1000000.toml".as_ref(), &[set])));
    json!({ "default_psnr_db": decibels(&usual, &full), "given_levels_psnr_db": decibels(&given, &full) })
}

/// 1,000 rippling sheets, shared among one shader, 50 and 500.
pub fn shaders() -> Value {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let report = |count: u32| {
        let (mut scene, columns) = ("[ground]\n".to_owned(), f64::from(count).sqrt().ceil() as u32);
        for number in 0..count {
            let shape =
                SHAPES[0].1.replace("19.0", &format!("{:.7}", 12.0 + 7.0 * fastrand::f64()));
            fs::write(folder.path().join(format!("{number}.wgsl")), shader(&shape))
                .expect("it is written");
            let [x, z] = [number % columns, number / columns].map(|slot| slot * 150 / columns);
            scene += &format!(
                "[sheet.s{number}]\nshader = '{number}.wgsl'\ncolor = '#ffe0c0'\ncount = {}\nposition = [{x}, 0, {z}]\n",
                1000 / count
            );
        }
        let path = folder.path().join("scene.toml");
        fs::write(&path, scene).expect("it is written");
        let [cold, warm] = [(); 2].map(|()| launch(&path).0.round());
        let mut report = measure(&mut open(&path, &[]), SIZE, 20, 240).expect("it draws");
        (report["first_start_ms"], report["start_ms"]) = (cold.into(), warm.into());
        (count.to_string(), report)
    };
    [1, 50, 500].map(report).into_iter().collect()
}
