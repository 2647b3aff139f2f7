//! A book's geometry, measured on the points that the GPU draws.

use fastrand::Rng;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use leafwright::{
    book::{Form, Side},
    frame::{Piece, Shape, Stage},
    param::Value,
    runtime::{Input, Runtime},
};

use crate::support::*;

/// Twists as it turns, and lies flat on neither side.
const TWIST: &str = "
struct Params { progress: f32 }
fn deform(v: Vertex, p: Params) -> vec3f {
    let a = 0.2 + 2.2 * p.progress + 0.2 * v.position.z * v.uv.x;
    return vec3f(v.position.x * cos(a), v.position.x * sin(a) + 0.1, v.position.z);
}";

fn book(pages: usize, keys: &str) -> Runtime {
    let scene =
        format!("[book.main]\npages = 'book.pdf'\nsize = [2, 2.8]\ngrid = [128, 32]\n{keys}");
    let folder = Folder::with(&[("scene.toml", &scene), ("twist.wgsl", TWIST)]);
    folder.write("book.pdf", pdf::book(pages));
    folder.open(&[])
}

fn set(runtime: &mut Runtime, name: &str, value: f64) {
    let slot = runtime.project().catalog.resolve(&format!("book.main.params.{name}")).unwrap();
    runtime.tweak(slot, Some(Value::Number(value)));
}

fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

/// The faces of the leaves and boards.
fn leaves(runtime: &mut Runtime, time: f64) -> Stage {
    let mut stage = runtime.frame(time, view(1920, 1080)).unwrap().stages.remove(0);
    stage.pieces.retain(|piece| {
        piece.owner.leaf.is_some()
            && matches!(piece.shape, Shape::Leaf(leaf) if leaf.side == Side::Face)
    });
    stage
}

fn is_flexible(piece: &Piece) -> bool {
    matches!(piece.shape, Shape::Leaf(leaf) if leaf.form == Form::Flexible)
}

fn points_at(runtime: &mut Runtime, stage: &Stage, leaf: usize, uvs: &[Vec2]) -> Vec<Vec3> {
    let piece = stage.pieces.iter().find(|piece| piece.owner.leaf.unwrap().0 == leaf).unwrap();
    let pieces = uvs.iter().map(|uv| Piece { point: *uv, cells: UVec2::ZERO, ..piece.clone() });
    let probed = runtime.renderer.probe(&stage.with_only(pieces.collect())).unwrap();
    probed.concat().iter().map(|point| point.position).collect()
}

fn worst_strain(runtime: &mut Runtime, stage: &Stage, leaf: usize, random: &mut Rng) -> f32 {
    const LENGTH: f32 = 0.001;
    let pairs = (0..200).flat_map(|_| {
        let from = Vec2::new(random.f32(), random.f32()) * 0.99 + 0.005;
        [from, from + Vec2::from_angle(7.0 * random.f32()) * LENGTH / Vec2::new(2.0, 2.8)]
    });
    let points = points_at(runtime, stage, leaf, &pairs.collect::<Vec<_>>());
    points
        .chunks(2)
        .map(|pair| (pair[0].distance(pair[1]) / LENGTH - 1.0).abs())
        .fold(0.0, f32::max)
}

/// Cuts the book across the spine in several places, and looks for lines that cross.
fn assert_nothing_crosses(runtime: &mut Runtime, stage: &Stage, case: &str) {
    let probed = runtime.renderer.probe(stage).unwrap();
    let lowest = probed.concat().iter().map(|point| point.position.y).fold(0.0, f32::min);
    assert!(lowest > -1e-4, "{case}: {lowest} is under the table");
    for z in [-1.31, -0.47, 0.53, 1.33] {
        let mut cuts: Vec<(usize, [Vec2; 2])> = Vec::new();
        for (piece, points) in stage.pieces.iter().zip(&probed) {
            for triangle in piece.triangles() {
                let [a, b, c] = triangle.map(|corner| points[corner as usize].position);
                let edges =
                    [(a, b), (b, c), (c, a)].into_iter().filter(|(p, q)| (p.z < z) != (q.z < z));
                let ends: Vec<Vec2> =
                    edges.map(|(p, q)| p.lerp(q, (z - p.z) / (q.z - p.z)).xy()).collect();
                cuts.extend(ends.try_into().ok().map(|ends| (piece.owner.leaf.unwrap().0, ends)));
            }
        }
        let left = |[p, q]: &[Vec2; 2]| p.x.min(q.x);
        cuts.sort_by(|a, b| left(&a.1).total_cmp(&left(&b.1)));
        // Each end must be clearly on its own side.
        let straddles = |[p, q]: [Vec2; 2], ends: [Vec2; 2]| {
            let [one, other] = ends.map(|end| (q - p).normalize_or_zero().perp_dot(end - p));
            one * other < 0.0 && one.abs().min(other.abs()) > 1e-5
        };
        for (index, (leaf, cut)) in cuts.iter().enumerate() {
            let near =
                cuts[index..].iter().take_while(|other| left(&other.1) < cut[0].x.max(cut[1].x));
            for (other_leaf, other) in near.filter(|other| other.0 != *leaf) {
                let crosses = straddles(*cut, *other) && straddles(*other, *cut);
                assert!(
                    !crosses,
                    "{case}: leaves {leaf} and {other_leaf} cross at {}, z = {z}",
                    cut[0]
                );
            }
        }
    }
}

#[test]
fn a_leaf_in_any_pose_is_unstretched_pinned_and_clear_of_the_rest() {
    let mut random = Rng::with_seed(3);
    for (pages, cover) in [(12, "hard"), (40, "soft"), (120, "hard"), (600, "soft")] {
        let mut runtime = book(pages, &format!("cover = '{cover}'"));
        for pose in 0..25 {
            let (leaf, time) = (random.usize(1..pages / 2 - 1), 5.0 * f64::from(pose + 1));
            runtime.playback.input(Input::GoTo { book: "book.main".into(), page: 2 * leaf as u32 });
            set(&mut runtime, "progress", 0.0);
            let spine = [Vec2::ZERO, Vec2::new(0.0, 0.4), Vec2::Y];
            let lying = leaves(&mut runtime, time);
            let pinned = points_at(&mut runtime, &lying, leaf, &spine);

            let values = [(0.01, 0.99), (-0.8, 0.8), (-1.0, 12.0)]
                .map(|(low, high)| between(&mut random, low, high));
            ["progress", "tilt", "lead"]
                .into_iter()
                .zip(values)
                .for_each(|(name, value)| set(&mut runtime, name, value));
            let case = format!("leaf {leaf} of {pages} pages, {values:?}");
            let stage = leaves(&mut runtime, time);
            assert_eq!(stage.pieces.iter().filter(|piece| is_flexible(piece)).count(), 1);
            let strain = worst_strain(&mut runtime, &stage, leaf, &mut random);
            assert!(strain < 0.005, "{case}: strain {strain}");
            for (now, before) in points_at(&mut runtime, &stage, leaf, &spine).iter().zip(&pinned) {
                assert!(
                    now.distance(*before) < 1e-4,
                    "{case}: the spine moved to {now} from {before}"
                );
            }
            assert_nothing_crosses(&mut runtime, &stage, &case);
        }
    }
}

#[test]
fn leaves_that_share_the_air_stay_unstretched_and_never_cross() {
    let mut random = Rng::with_seed(5);
    let mut most = 0;
    for (pages, keys) in [
        (20, "cover = 'hard'\nparams = { tilt = -0.3, lead = 1.2 }"),
        (200, "params = { tilt = 0.5, lead = 3 }"),
        (90, "params = { lead = 0.4 }"),
    ] {
        let mut runtime = book(pages, keys);
        let mut time = 0.0;
        for burst in 0..8 {
            // Riffles, bursts of turns, and changes of mind in the middle of either.
            let inputs = match burst % 4 {
                0 => vec![Input::Key("Right".into()); 26],
                1 | 3 => vec![Input::GoTo {
                    book: "book.main".into(),
                    page: random.u32(1..=pages as u32),
                }],
                _ => vec![Input::Key("Left".into()); random.usize(2..8)],
            };
            for input in inputs {
                runtime.playback.input(input);
                time += 0.017;
                runtime.seek(time).unwrap();
            }
            for _ in 0..3 {
                time += between(&mut random, 0.05, 0.35);
                let (stage, case) =
                    (leaves(&mut runtime, time), format!("{pages} pages at {time}"));
                let flying: Vec<usize> = stage
                    .pieces
                    .iter()
                    .filter(|it| is_flexible(it))
                    .map(|it| it.owner.leaf.unwrap().0)
                    .collect();
                most = most.max(flying.len());
                if let Some(leaf) = random.choice(flying) {
                    let strain = worst_strain(&mut runtime, &stage, leaf, &mut random);
                    assert!(strain < 0.005, "{case}: strain {strain}");
                }
                assert_nothing_crosses(&mut runtime, &stage, &case);
            }
        }
    }
    assert!(most >= 20, "only {most} leaves were ever in the air");
}

#[test]
fn any_shader_lifts_off_flies_and_lands_without_a_jump() {
    let uvs: Vec<Vec2> =
        (0..15).map(|at| Vec2::new((at % 5) as f32 / 4.0, (at / 5) as f32 / 2.0)).collect();
    for shader in ["builtin:paper", "builtin:spine_roll", "builtin:card_curl", "twist.wgsl"] {
        for (key, leaf) in [("Right", 10), ("Left", 9)] {
            let mut runtime = book(60, &format!("page = 20\nturn_time = 4\nshader = '{shader}'"));
            runtime.playback.input(Input::Key(key.into()));
            let mut at = |time| {
                let stage = leaves(&mut runtime, time);
                points_at(&mut runtime, &stage, leaf, &uvs)
            };
            let furthest = |a: &[Vec3], b: &[Vec3]| {
                a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
            };
            let path: Vec<_> = (0..=200).map(|step| at(f64::from(step) / 50.0)).collect();
            let steps: Vec<f32> =
                path.windows(2).map(|pair| furthest(&pair[0], &pair[1])).collect();
            let rest = at(5.0);
            assert!(
                steps[0] < 2e-3 && furthest(&path[199], &rest) < 2e-3,
                "{shader} {key}: {steps:?}"
            );
            assert!(steps.iter().all(|step| *step < 0.4), "{shader} {key}: {steps:?}");
            assert!(path[0][4].x * rest[4].x < -3.0, "{shader} {key} did not turn over");
        }
    }
}

#[test]
fn a_book_stays_centred_and_its_stacks_never_jump() {
    let mut runtime = book(400, "cover = 'hard'\nriffle_time = 3");
    runtime.playback.input(Input::Key("End".into()));
    let mut heights = Vec::new();
    for frame in 0..=800 {
        let mut stage =
            runtime.frame(f64::from(frame) / 240.0, view(64, 64)).unwrap().stages.remove(0);
        stage.pieces.retain(|piece| !is_flexible(piece));
        let probed = runtime.renderer.probe(&stage).unwrap();
        if [0, 400, 800].contains(&frame) {
            let xs = probed.concat().into_iter().map(|point| point.position.x);
            let [left, right] = xs.fold([0.0_f32; 2], |[low, high], x| [low.min(x), high.max(x)]);
            assert!((left + right).abs() < 0.1, "frame {frame}: from {left} to {right}");
        }
        let fore_edges = stage.pieces.iter().zip(&probed).filter(|(piece, _)| matches!(piece.shape, Shape::Leaf(it) if it.form == Form::Block && it.side == Side::Fore));
        heights.push(
            fore_edges.map(|(_, points)| points.last().unwrap().position.y).collect::<Vec<_>>(),
        );
    }
    let both = heights.windows(2).filter(|pair| pair.iter().all(|stacks| stacks.len() == 2));
    let changes: Vec<f32> =
        both.flat_map(|pair| [0, 1].map(|side| (pair[0][side] - pair[1][side]).abs())).collect();
    assert!(changes.len() > 60 && changes.iter().all(|change| *change < 0.003), "{changes:?}");
    assert_eq!(runtime.playback.state.page(&runtime.project().objects[0]), 400);
}
