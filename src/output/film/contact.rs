//! A contact sheet: small pictures in rows.

use glam::UVec2;

use crate::{diagnostic::Result, output::Pixels, runtime::View};

/// The view of each of the `cells` that share a sheet.
pub fn cell_view(sheet: View, cells: UVec2) -> View {
    let size = (sheet.size() / cells).max(UVec2::ONE);
    View { size: size.into(), scale: sheet.scale / cells.max_element() as f32, ..sheet }
}

pub fn sheet(
    pictures: impl Iterator<Item = Result<Pixels>>,
    cells: UVec2,
) -> Result<Option<Pixels>> {
    let pictures = pictures.collect::<Result<Vec<_>>>()?;
    let Some(first) = pictures.first().filter(|_| pictures.len() as u32 == cells.element_product())
    else {
        return Ok(None);
    };
    let line = first.bytes.len() / first.size.y as usize;
    let mut bytes = Vec::new();
    for row in pictures.chunks(cells.x as usize) {
        for start in (0..first.bytes.len()).step_by(line) {
            row.iter().for_each(|picture| bytes.extend(&picture.bytes[start..start + line]));
        }
    }
    Ok(Some(Pixels { size: first.size * cells, bits: first.bits, bytes }))
}
