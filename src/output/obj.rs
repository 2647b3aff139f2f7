//! The scene as it is drawn, as a Wavefront OBJ.

use std::{
    io::{self, Write},
    path::Path,
};

use crate::{
    diagnostic::{Diagnostic, Result},
    frame::{Instance, Piece},
    render::Point,
    runtime::{Body, Object, Runtime, View},
};

/// One instance of one piece.
struct Patch<'a> {
    name: String,
    piece: &'a Piece,
    instance: &'a Instance,
    points: &'a [Point],
}

/// `only` is the address of an object, or of one of its sheets or leaves.
pub fn write_obj(
    path: &Path,
    runtime: &mut Runtime,
    time: f64,
    view: View,
    only: Option<&str>,
) -> Result<()> {
    let mut stage = runtime.frame(time, view)?.stages.swap_remove(0);
    let project = runtime.playback.project.clone();
    let object_of = |piece: &Piece| {
        project.object(piece.owner.section).filter(|it| !matches!(it.body, Body::Ground))
    };
    stage.pieces.retain(|piece| object_of(piece).is_some());
    runtime.renderer.misshapen(&stage)?.pop().map_or(Ok(()), Err)?;
    let probed = runtime.renderer.probe(&stage)?;

    let mut patches = Vec::new();
    for (piece, points) in stage.pieces.iter().zip(&probed) {
        let each = piece.instances.iter().zip(points.chunks(piece.vertex_count()));
        patches.extend(each.filter_map(|(instance, points)| {
            Some(Patch { name: name(object_of(piece)?, instance), piece, instance, points })
        }));
    }
    patches.sort_by_key(|patch| (patch.piece.owner.section, patch.instance.index));
    if let Some(only) = only {
        let names: Vec<String> = patches.iter().map(|patch| patch.name.clone()).collect();
        patches.retain(|patch| {
            patch
                .name
                .strip_prefix(only)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        });
        if patches.is_empty() {
            let objects = project.objects.iter().map(|object| object.name.clone());
            return Err(Diagnostic::new(format!("nothing that is drawn has the address `{only}`"))
                .suggest(only, objects.chain(names)));
        }
    }
    super::write(path, |file| write_patches(file, &patches))
}

fn name(object: &Object, instance: &Instance) -> String {
    match object.body {
        Body::Sheets { count: 2.. } => format!("{}.{}", object.name, instance.index),
        Body::Book(_) if instance.index == 0 => format!("{}.block", object.name),
        Body::Book(_) => format!("{}.leaf.{}", object.name, instance.index),
        _ => object.name.clone(),
    }
}

fn write_patches(file: &mut dyn Write, patches: &[Patch]) -> io::Result<()> {
    let mut first = 1;
    for group in patches.chunk_by(|a, b| a.name == b.name) {
        // A line break or a `#` in a name would start something else.
        let is_special =
            |letter: char| letter.is_whitespace() || letter.is_control() || "#\\".contains(letter);
        writeln!(file, "o {}", group[0].name.replace(is_special, "_"))?;
        for Patch { piece, instance, points, .. } in group {
            // A mirror reverses the winding, and the front would face away.
            let is_mirrored = instance.world_from_object.matrix3.determinant() < 0.0;
            for point in *points {
                let ([x, y, z], [u, v]) = (point.position.to_array(), point.uv.to_array());
                let normal = if is_mirrored { -point.normal() } else { point.normal() };
                writeln!(
                    file,
                    "v {x} {y} {z}\nvt {u} {}\nvn {:.5} {:.5} {:.5}",
                    1.0 - v,
                    normal.x,
                    normal.y,
                    normal.z
                )?;
            }
            for corners in piece.triangles() {
                let [a, b, c] = corners.map(|corner| corner as usize + first);
                let (b, c) = if is_mirrored { (c, b) } else { (b, c) };
                writeln!(file, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
            }
            first += points.len();
        }
    }
    Ok(())
}
