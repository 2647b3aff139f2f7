//! Onion skins: one object's next turn, at equal steps of progress, in one picture.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};
use resvg::tiny_skia::{
    Color, FillRule, FilterQuality, IntSize, LineJoin, Paint, Path, PathBuilder, Pattern, Pixmap,
    SpreadMode, Stroke, Transform,
};

use super::player::Player;
use crate::{
    content::Image,
    diagnostic::{Diagnostic, Result},
    frame::{Frame, Piece, Shape},
    param::Layer,
    render::{Patience, Renderer},
    runtime::{Project, View},
};

const SKINS: u8 = 7;
/// Of the first skin and of the last.
const TINTS: [Vec3; 2] = [Vec3::new(0.1, 0.72, 0.62), Vec3::new(1.0, 0.55, 0.1)];
const MAX_INSTANCES: usize = 64;

pub struct Onion {
    pub image: Arc<Image>,
    project: Arc<Project>,
    subject: Subject,
}

/// The tweaks, the view, the section and its page.
type Subject = (Layer, View, usize, u32);

impl Onion {
    pub fn is_current(&self, player: &Player, section: usize) -> bool {
        Arc::ptr_eq(&self.project, &player.runtime.playback.project)
            && self.subject == subject(player, section)
    }

    pub fn draw(player: &mut Player, section: usize) -> Result<Self> {
        let (project, subject) =
            (player.runtime.playback.project.clone(), subject(player, section));
        let (time, view) = (player.time, player.view());
        let object = project.object(section).ok_or_else(nothing)?;
        let leaf = object.volume().map(|it| it.leaves.turned_at(subject.3 as usize - 1));
        let is_turning = |piece: &Piece| {
            piece.owner.section == section && piece.owner.leaf.map(|it| it.0) == leaf
        };
        // The canvas is about to be used for the skins.
        player.invalidate();
        let (playback, renderer) = (&mut player.runtime.playback, &mut player.runtime.renderer);
        let mut shoot = |phase: f64| {
            let frame = playback.frame_of_turn((object, phase), time, view, renderer)?;
            Ok::<_, Diagnostic>((picture(renderer, &frame)?, paths(renderer, frame, is_turning)?))
        };

        let curve = &project.script.turn_curves(section).progress;
        let (mut all, _) = shoot(0.0)?;
        for number in 1..=SKINS {
            let progress = f32::from(number) / f32::from(SKINS + 1);
            let mut phases = (0..=500).map(|step| f64::from(step) / 500.0);
            let phase = phases.find(|phase| curve.at(*phase) >= progress.into()).unwrap_or(1.0);
            let (skin, [area, outline]) = shoot(phase)?;
            let [r, g, b] = TINTS[0].lerp(TINTS[1], progress).to_array();
            let plain = |r, g, b, alpha| {
                let mut paint = Paint::default();
                paint.set_color(Color::from_rgba(r, g, b, alpha).unwrap_or(Color::WHITE));
                paint
            };
            let here = Transform::identity();
            let shader =
                Pattern::new(skin.as_ref(), SpreadMode::Pad, FilterQuality::Nearest, 0.35, here);
            // The veil quietens the print, which would otherwise hide the shapes.
            for paint in [Paint { shader, ..Paint::default() }, plain(1.0, 1.0, 1.0, 0.2)] {
                area.iter()
                    .for_each(|area| all.fill_path(area, &paint, FillRule::Winding, here, None));
            }
            let pen =
                Stroke { width: 2.0 * view.scale, line_join: LineJoin::Round, ..Stroke::default() };
            outline.iter().for_each(|outline| {
                all.stroke_path(outline, &plain(r, g, b, 1.0), &pen, here, None)
            });
        }
        Ok(Self {
            image: Arc::new(Image { size: view.size(), pixels: all.take() }),
            project,
            subject,
        })
    }
}

fn nothing() -> Diagnostic {
    Diagnostic::new("there is no turn to show")
}

fn subject(player: &Player, section: usize) -> Subject {
    let playback = &player.runtime.playback;
    let page = playback.project.object(section).map_or(0, |object| playback.state.page(object));
    (playback.tweaks().clone(), player.view(), section, page)
}

fn picture(renderer: &mut Renderer, frame: &Frame) -> Result<Pixmap> {
    renderer.draw(frame, Patience::Exact)?;
    let Image { size, pixels } = renderer.canvas().ok_or_else(nothing)?.read(renderer.gpu())?;
    IntSize::from_wh(size.x, size.y)
        .and_then(|size| Pixmap::from_vec(pixels, size))
        .ok_or_else(nothing)
}

/// The area that the turning pieces cover in the picture, and their edges.
fn paths(
    renderer: &mut Renderer,
    frame: Frame,
    is_turning: impl Fn(&Piece) -> bool,
) -> Result<[Option<Path>; 2]> {
    let (mut area, mut outline) = (PathBuilder::new(), PathBuilder::new());
    for mut stage in frame.stages {
        stage.pieces.retain(&is_turning);
        for (piece, points) in stage.pieces.iter().zip(renderer.probe(&stage)?) {
            let triangles = piece.triangles();
            for points in points.chunks(piece.vertex_count()).take(MAX_INSTANCES) {
                let pixel = |index: u32| stage.camera.project(points[index as usize].position);
                for [a, b, c] in triangles.iter().map(|corners| corners.map(pixel)) {
                    // All wound one way, they add up where the paper folds over itself.
                    trace(
                        &mut area,
                        if (b - a).perp_dot(c - a) > 0.0 { [a, b, c] } else { [a, c, b] },
                    );
                }
                if !matches!(piece.shape, Shape::Mesh { .. }) {
                    trace(&mut outline, border(piece.cells).map(pixel));
                }
            }
        }
    }
    Ok([area.finish(), outline.finish()])
}

fn trace(path: &mut PathBuilder, corners: impl IntoIterator<Item = Vec2>) {
    for (index, Vec2 { x, y }) in corners.into_iter().filter(|it| it.is_finite()).enumerate() {
        if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path.close();
}

/// The vertices around a grid, in order.
fn border(UVec2 { x: across, y: down }: UVec2) -> impl Iterator<Item = u32> {
    let half = (0..across).chain((0..down).map(move |row| row * (across + 1) + across));
    let last = (across + 1) * (down + 1) - 1;
    half.clone().chain(half.map(move |index| last - index))
}
