//! The mesh that an exported shader expects: one sheet, leaf or model, unmoved and in its own space.

use std::{path::Path, sync::Arc};

use glam::{Affine2, Mat3A, UVec2, Vec2, Vec3};

use super::Form;
use crate::{
    book::Side,
    diagnostic::{Diagnostic, Result},
    frame::{Instance, Piece, Shape, Stage},
    output::export::{
        snapshot::{self, Snapshot},
        track::{Pose, Track},
    },
    runtime::{Object, Runtime},
    shader::Shader,
    source::{self, Files},
};

pub(super) fn mesh(
    runtime: &mut Runtime,
    mut stage: Stage,
    object: &Object,
    instance: Option<u32>,
) -> Result<(Form, Vec<Track>)> {
    snapshot::select(&mut stage, runtime.project(), Some(&object.name));
    let next_leaf =
        runtime.playback.moment(stage.time).book(object).map(|book| book.turned as u32 + 1);
    let is_wanted =
        |piece: &Piece| piece.instances.iter().any(|it| Some(it.index) == instance.or(next_leaf));
    if !stage.pieces.iter().all(|piece| matches!(piece.shape, Shape::Mesh { .. })) {
        stage
            .pieces
            .retain(|piece| !matches!(piece.shape, Shape::Leaf(leaf) if leaf.side != Side::Face));
        stage.pieces.sort_by_key(|piece| (!is_wanted(piece), piece.owner.leaf.is_none()));
        stage.pieces.truncate(1);
    }
    let form = match stage.pieces.first().map(|piece| &piece.shape) {
        Some(shape @ Shape::Mesh { .. }) => Form::Mesh(shape.size()),
        Some(shape) => Form::Sheet(shape.size()),
        None => {
            return Err(Diagnostic::new(format!("`{}` is not drawn in the world", object.name)));
        }
    };
    let flat = source::resolve(Path::new(""), "builtin:flat");
    let flat = Arc::new(Shader::load(&flat, &Files::default())?);
    let cells = snapshot::grid(runtime.project(), object);
    stage.pieces.iter_mut().for_each(|piece| lay_flat(piece, &flat, cells));

    let snapshot = Snapshot::take(runtime, Stage { land: None, ..stage }, None)?;
    let track = |patch| {
        let mut track = Track::new(&patch, 0.0);
        track.name.clone_from(&object.name);
        track.add(0.0, Pose::of(&patch));
        track
    };
    Ok((form, snapshot.patches().into_iter().map(track).collect()))
}

fn lay_flat(piece: &mut Piece, flat: &Arc<Shader>, cells: UVec2) {
    if let Shape::Leaf(leaf) = piece.shape {
        piece.shape = Shape::Sheet { size: leaf.size, corner: 0.0 };
        // Its pages were fitted to read well in the mirror that it is losing.
        if piece.is_mirrored() {
            let mirror =
                Affine2::from_translation(Vec2::X) * Affine2::from_scale(Vec2::new(-1.0, 1.0));
            piece.faces.iter_mut().for_each(|face| face.picture_from_uv *= mirror);
        }
    }
    (piece.axes, piece.instances) = (Mat3A::IDENTITY, vec![Instance::at(Vec3::ZERO, 0)]);
    (piece.shader, piece.cells) = (flat.clone(), cells);
    piece.pictures.clear();
    piece.words.clear();
}
