//! Morph targets and vertex animation textures, played back against our own surface.

use std::collections::HashMap;

use glam::{IVec3, Vec3, Vec4};
use gltf::animation::util::ReadOutputs;
use leafwright::runtime::{Runtime, View};
use serde_json::Value as Json;

use super::{book, bytes, card, compute, engines::LANGUAGES, run, tool};
use crate::support::{Folder, checkout};

const WIDTH: f32 = 2.0;

/// Returns what Khronos's validator says of a file, once it has found no errors.
pub fn validate(folder: &Folder, name: &str) -> Json {
    let script = "require(process.argv[1]).validateBytes(new Uint8Array(require('fs').readFileSync(process.argv[2])))
        .then(report => console.log(JSON.stringify(report)))";
    let validator = checkout("target/tools/node_modules/gltf-validator");
    let report = tool(folder, "node", &["-e", script, validator.to_str().unwrap(), name]);
    let mut report: Json = serde_json::from_slice(&report).unwrap();
    assert_eq!(
        [&report["issues"]["numErrors"], &report["issues"]["numWarnings"]],
        [0, 0],
        "{}",
        report["issues"]
    );
    report["info"].take()
}

/// Few of them fall on a step, let alone on a key.
fn times(count: u32, length: f64) -> Vec<f64> {
    (0..count).map(|index| (f64::from(index) + 0.37) * length / f64::from(count)).collect()
}

fn surface(runtime: &mut Runtime, time: f64) -> Vec<Vec3> {
    let stage = runtime.frame(time, View::default()).unwrap().stages.swap_remove(0);
    runtime.renderer.probe(&stage).unwrap().concat().iter().map(|point| point.position).collect()
}

/// How far the point of either that is farthest from the other is, in percent of the width.
fn gap(a: &[Vec3], b: &[Vec3]) -> f32 {
    const REACH: f32 = 0.03 * WIDTH;
    let cell = |point: Vec3| (point / REACH).floor().as_ivec3();
    let one_way = |from: &[Vec3], to: &[Vec3]| {
        let mut cells: HashMap<IVec3, Vec<Vec3>> = HashMap::new();
        to.iter().for_each(|point| cells.entry(cell(*point)).or_default().push(*point));
        let nearest = |point: &Vec3| {
            let around =
                (0..27).map(|it| cell(*point) + IVec3::new(it % 3, it / 3 % 3, it / 9) - 1);
            let near = around.filter_map(|cell| cells.get(&cell)).flatten();
            near.map(|other| other.distance(*point)).fold(REACH, f32::min)
        };
        from.iter().map(nearest).fold(0.0, f32::max)
    };
    assert!(!a.is_empty() && !b.is_empty());
    100.0 * one_way(a, b).max(one_way(b, a)) / WIDTH
}

/// The vertices that show at a time, by the rules of the glTF specification.
fn play(file: &gltf::Gltf, time: f32) -> Vec<Vec3> {
    let blob = |_: gltf::Buffer| file.blob.as_deref();
    let mut points = Vec::new();
    for node in file.nodes() {
        let (translation, _, [mut scale, ..]) = node.transform().decomposed();
        let mut weights = Vec::new();
        let channels = file.animations().flat_map(|animation| animation.channels());
        for channel in channels.filter(|channel| channel.target().node().index() == node.index()) {
            let times: Vec<f32> = channel.reader(blob).read_inputs().unwrap().collect();
            let next = times.partition_point(|key| *key <= time);
            let [from, to] = [next.saturating_sub(1), next.min(times.len() - 1)];
            match channel.reader(blob).read_outputs().unwrap() {
                ReadOutputs::Scales(mut scales) => scale = scales.nth(from).unwrap()[0],
                ReadOutputs::MorphTargetWeights(all) => {
                    let all: Vec<f32> = all.into_f32().collect();
                    let keys: Vec<_> = all.chunks(all.len() / times.len()).collect();
                    let share = ((time - times[from]) / (times[to] - times[from]).max(1e-9))
                        .clamp(0.0, 1.0);
                    weights =
                        keys[from].iter().zip(keys[to]).map(|(a, b)| a + (b - a) * share).collect();
                }
                _ => panic!("nothing else is animated"),
            }
        }
        for primitive in node.mesh().unwrap().primitives().filter(|_| scale > 0.0) {
            let (reader, first) = (primitive.reader(blob), points.len());
            points.extend(
                reader.read_positions().unwrap().map(|it| Vec3::from(it) + Vec3::from(translation)),
            );
            for ((changes, ..), weight) in
                reader.read_morph_targets().zip(&weights).filter(|it| *it.1 != 0.0)
            {
                points[first..]
                    .iter_mut()
                    .zip(changes.unwrap())
                    .for_each(|(point, it)| *point += Vec3::from(it) * weight);
            }
        }
    }
    points
}

fn baked(folder: &Folder, options: &str) -> gltf::Gltf {
    run(folder, &format!("export . -o a.glb {options}"), 0);
    assert_eq!(validate(folder, "a.glb")["hasTextures"], true);
    gltf::Gltf::from_slice(&bytes(folder, "a.glb")).unwrap()
}

fn worst_gap(folder: &Folder, times: &[f64], mut played: impl FnMut(f64) -> Vec<Vec3>) -> f32 {
    let mut runtime = folder.open(&[]);
    times.iter().map(|time| gap(&played(*time), &surface(&mut runtime, *time))).fold(0.0, f32::max)
}

fn coarse_card() -> Folder {
    let folder = card();
    folder.replace("scene.toml", "params", "grid = [10, 10]\nparams");
    folder
}

#[test]
fn a_tighter_tolerance_takes_more_targets_and_is_kept() {
    let folder = coarse_card();
    let counts = [2.0, 0.5, 0.1].map(|tolerance| {
        let file = baked(&folder, &format!("--tolerance {tolerance}"));
        let worst = worst_gap(&folder, &times(97, 1.0), |time| play(&file, time as f32));
        assert!(worst <= tolerance && worst > tolerance / 10.0, "{worst}% for {tolerance}%");
        file.meshes().next().unwrap().primitives().next().unwrap().morph_targets().len()
    });
    assert!(counts[0] < counts[1] && counts[1] < counts[2] && counts[1] < 50, "{counts:?}");
}

#[test]
fn a_book_is_baked_with_its_stacks_and_rests_between_turns() {
    let folder = book();
    folder.replace("scene.toml", "[32, 24]", "[12, 6]\nbinding = 'right'");
    let file = baked(&folder, "--tolerance 0.5");
    let worst = worst_gap(&folder, &times(41, 1.6), |time| play(&file, time as f32));
    assert!(worst <= 0.5, "{worst}%");
    assert!(worst_gap(&folder, &[0.15], |time| play(&file, time as f32)) < 0.02);
}

#[test]
fn without_a_timeline_one_turn_is_baked_and_with_a_time_one_pose() {
    let folder = coarse_card();
    let posed = baked(&folder, "--time 0.5");
    assert!(
        posed.animations().len() == 0 && worst_gap(&folder, &[0.5], |_| play(&posed, 0.0)) < 0.02
    );
    folder.write("turn.rhai", "");
    let file = baked(&folder, "--object sheet.card");
    folder.write("turn.rhai", r#"sheet("card").turn();"#);
    assert!(worst_gap(&folder, &times(9, 0.7), |time| play(&file, time as f32)) <= 0.5);
}

#[test]
fn the_players_of_a_vertex_animation_texture_show_our_surface() {
    let folder = book();
    folder.replace("scene.toml", "[32, 24]", "[8, 4]");
    let file = baked(&folder, "--vat --fps 120 --duration 1");
    let blob = |_: gltf::Buffer| file.blob.as_deref();
    let primitives = file.meshes().flat_map(|mesh| mesh.primitives());
    let uvs: Vec<_> =
        primitives.flat_map(|it| it.reader(blob).read_tex_coords(1).unwrap().into_f32()).collect();
    let (times, texture) = (times(6, 1.0), folder.picture("a.vat.png"));
    let rows = times
        .iter()
        .flat_map(|time| uvs.iter().map(|[u, v]| [Vec4::new(*u, *v, *time as f32, 0.0); 4]));
    let rows: Vec<_> = rows.collect();
    for ((extension, _, mirror), function) in LANGUAGES.into_iter().zip(["A_play", "A_float"]) {
        let body = format!("{function}(picture, d[0].xy, d[0].z, moved, facing);");
        let played =
            compute::run(&folder, &format!("a.vat.{extension}"), &body, &rows, Some(&texture));
        let mut frames = played.chunks(uvs.len());
        let worst = worst_gap(&folder, &times, |_| {
            let points = frames.next().unwrap().iter().map(|row| row[0].truncate() * mirror);
            points.filter(|point| *point != Vec3::ZERO).collect()
        });
        assert!(worst < 1.0, "{extension}: {worst}%");
    }
}

#[test]
#[ignore = "needs Blender: tools/install-packages ci"]
fn blender_plays_a_book_within_half_a_percent_of_its_width() {
    let folder = book();
    baked(&folder, "--object book.main");
    folder.write("play.py", include_str!("blender.py"));
    let times = times(53, 1.6);
    let written: Vec<_> = times.iter().map(f64::to_string).collect();
    let arguments =
        "--background --factory-startup --python-exit-code 1 --python play.py -- a.glb".split(' ');
    tool(
        &folder,
        "blender",
        &arguments.chain(written.iter().map(String::as_str)).collect::<Vec<_>>(),
    );
    let played: Vec<Vec<[f32; 3]>> =
        serde_json::from_slice(&bytes(&folder, "played.json")).unwrap();
    let mut moments = played.into_iter();
    let worst = worst_gap(&folder, &times, |_| {
        moments.next().unwrap().into_iter().map(Vec3::from).collect()
    });
    println!("the widest gap is {worst}% of the page's width");
    assert!(worst <= 0.5, "{worst}%");
}
