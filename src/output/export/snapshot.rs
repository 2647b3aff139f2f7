//! The deformed sheets, leaves and meshes at one moment.

use std::sync::Arc;

use glam::{UVec2, Vec3};

use crate::{
    diagnostic::{Diagnostic, Result},
    frame::{Instance, Piece, Stage},
    render::Point,
    runtime::{Body, Object, Project, Runtime},
    scene::{self, Keys},
};

const DEFAULT_CELLS: u32 = 64;
const MAX_CELLS: u32 = 1024;

pub struct Snapshot {
    pub time: f64,
    project: Arc<Project>,
    only: Option<String>,
    pieces: Vec<Piece>,
    points: Vec<Vec<Point>>,
}

/// One instance of one piece.
pub struct Patch<'a> {
    pub name: String,
    pub piece: &'a Piece,
    pub instance: &'a Instance,
    pub points: &'a [Point],
}

impl Snapshot {
    /// `only` is the address of an object, or of one of its sheets or leaves.
    pub fn take(runtime: &mut Runtime, mut stage: Stage, only: Option<&str>) -> Result<Self> {
        let project = runtime.playback.project.clone();
        select(&mut stage, &project, only);
        let points = runtime.renderer.probe(&stage)?;
        runtime.renderer.misshapen(&stage)?.pop().map_or(Ok(()), Err)?;
        let only = only.map(String::from);
        Ok(Self { time: stage.time, project, only, pieces: stage.pieces, points })
    }

    /// In the order of their addresses.
    pub fn patches(&self) -> Vec<Patch<'_>> {
        let mut patches: Vec<_> = self.all_patches().collect();
        patches.retain(|it| self.only.as_ref().is_none_or(|only| is_within(&it.name, only)));
        patches.sort_by_key(|patch| (patch.piece.owner.section, patch.instance.index));
        patches
    }

    fn all_patches(&self) -> impl Iterator<Item = Patch<'_>> {
        self.pieces.iter().zip(&self.points).flat_map(|(piece, points)| {
            let each = piece.instances.iter().zip(points.chunks(piece.vertex_count()));
            each.filter_map(|(instance, points)| {
                let name = name(self.project.object(piece.owner.section)?, instance);
                Some(Patch { name, piece, instance, points })
            })
        })
    }

    /// The error for when there are no patches.
    pub fn nothing(&self) -> Diagnostic {
        let Some(only) = &self.only else {
            return Diagnostic::new("the scene has no sheet, book or mesh in its world");
        };
        let objects = self.project.objects.iter().map(|object| object.name.clone());
        Diagnostic::new(format!("nothing that is drawn has the address `{only}`"))
            .suggest(only, objects.chain(self.all_patches().map(|patch| patch.name)))
    }
}

impl Patch<'_> {
    /// A mirror reverses the winding, and the front would face away.
    pub fn is_mirrored(&self) -> bool {
        self.piece.is_mirrored()
    }

    /// Of the front.
    pub fn normal(&self, point: &Point) -> Vec3 {
        if self.is_mirrored() { -point.normal() } else { point.normal() }
    }

    /// Anticlockwise, seen from the front.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        let mut triangles = self.piece.triangles();
        if self.is_mirrored() {
            triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
        }
        triangles
    }
}

/// Keeps the pieces of the objects that `only` covers, or lies in.
pub fn select(stage: &mut Stage, project: &Project, only: Option<&str>) {
    let is_wanted = |object: &Object| {
        matches!(object.body, Body::Sheets { .. } | Body::Book(_) | Body::Mesh(_))
            && only.is_none_or(|it| is_within(it, &object.name) || is_within(&object.name, it))
    };
    stage.pieces.retain(|piece| project.object(piece.owner.section).is_some_and(is_wanted));
}

/// The cells of an object's sheets or leaves, in a file that has no screen to go by.
pub fn grid(project: &Project, object: &Object) -> UVec2 {
    let values = project.written_values();
    let written = match object.body {
        Body::Sheets { .. } => scene::Sheet::read(&values, object.section, None).grid,
        Body::Book(_) => scene::Book::read(&values, object.section, None).grid,
        _ => None,
    };
    written.map_or(UVec2::splat(DEFAULT_CELLS), |cells| {
        cells.clamp(UVec2::ONE, UVec2::splat(MAX_CELLS))
    })
}

/// Whether `address` is `outer`, or that of a part of it.
pub fn is_within(address: &str, outer: &str) -> bool {
    address.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn name(object: &Object, instance: &Instance) -> String {
    match object.body {
        Body::Sheets { count: 2.. } => format!("{}.{}", object.name, instance.index),
        Body::Book(_) if instance.index == 0 => format!("{}.block", object.name),
        Body::Book(_) => format!("{}.leaf.{}", object.name, instance.index),
        _ => object.name.clone(),
    }
}
