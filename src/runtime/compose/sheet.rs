//! Sheets as pieces: one for all that look alike and are about as large on screen.

use std::ops::Range;

use glam::{Affine2, UVec2, Vec2};

use super::{Composer, SheetsNow, records::Records};
use crate::{
    frame::{Instance, Piece, Shape},
    param::{Kind, Slot, Value},
    runtime::project::Object,
    scene::{self, Space},
};

/// A table's sheets, by the grid that their size on screen suggests.
#[derive(Default)]
struct Levels(Vec<Level>);

struct Level {
    cells: UVec2,
    /// Of the largest.
    pixels: Vec2,
    instances: Vec<Instance>,
}

impl Levels {
    /// Counts a sheet of this size in.
    fn at(&mut self, cells: UVec2, pixels: Vec2) -> &mut Level {
        let level = match self.0.iter().position(|level| level.cells == cells) {
            Some(known) => &mut self.0[known],
            None => self.0.push_mut(Level { cells, pixels, instances: Vec::new() }),
        };
        level.pixels = level.pixels.max(pixels);
        level
    }
}

/// An instance's own values, by its shader's keys.
fn params_of<'v>(
    object: &Object,
    own: &[(Slot, &'v Value)],
) -> impl Iterator<Item = (usize, &'v Value)> {
    own.iter().filter_map(|(slot, value)| Some((slot.key.checked_sub(object.first_param)?, *value)))
}

impl Composer<'_> {
    pub(super) fn add_sheets(&mut self, object: &Object, space: Space) {
        let group = SheetsNow::new(&self.values, object, None, self.view);
        if group.sheet.space != space {
            return;
        }
        self.casts(&group.sheet.finish, group.around_all(group.sweep()), group.world_size().x);
        let records = Records::new(self.moment, &self.values, object);
        let own: Vec<(Slot, &Value)> =
            self.values.of_instances(object.section).into_iter().collect();
        let needs_own_piece = |(slot, _): &(Slot, &Value)| {
            slot.key < object.first_param || self.values.catalog.param(*slot).kind == Kind::Picture
        };
        let by_instance = own.chunk_by(|a, b| a.0.instance == b.0.instance);
        let index_of = |own: &[(Slot, &Value)]| own[0].0.instance.unwrap_or_default();
        let (apart, varied): (Vec<_>, Vec<_>) = by_instance
            .filter(|own| object.instances().contains(&index_of(own)))
            .partition(|own| own.iter().any(needs_own_piece));

        let mut levels = Levels::default();
        let mut start = 0;
        for end in apart.iter().map(|own| index_of(own)).chain([object.instances().end]) {
            self.sort_by_size(&group, start..end, &mut levels);
            start = end + 1;
        }
        let mut singles = Vec::new();
        for own in &apart {
            let index = index_of(own);
            let single = SheetsNow::new(&self.values, object, Some(index), self.view);
            let pixels = single.pixels(&self.camera, index);
            let cells = self.cells(group.sheet.grid, pixels.max_element());
            levels.at(cells, pixels);
            let mut piece = Piece { cells, ..self.sheet_piece(object, Some(index), &single) };
            piece.instances.push(single.instance(index));
            piece.has_own_params = params_of(object, own).next().is_some();
            records.push(index, params_of(object, own), &mut piece.words);
            singles.push((piece, single));
        }

        // Pictures of one size, and grids of one size, can share a draw.
        let largest = levels.0.iter().map(|level| level.pixels).fold(Vec2::ZERO, Vec2::max);
        let adapts = group.sheet.grid.is_none() && self.render.lod;
        for level in levels.0.iter_mut().filter(|level| !level.instances.is_empty()) {
            let mut piece = Piece {
                cells: level.cells,
                adapts_to: adapts.then_some(level.pixels),
                has_own_params: !varied.is_empty(),
                words: records.of(&level.instances),
                instances: std::mem::take(&mut level.instances),
                ..self.sheet_piece(object, None, &group)
            };
            for own in &varied {
                let found = piece.instances.binary_search_by_key(&index_of(own), |it| it.index);
                let Ok(number) = found else { continue };
                let record = &mut piece.words[number * object.shader.word_count()..];
                params_of(object, own)
                    .for_each(|(key, value)| object.shader.pack(key, value, record));
            }
            self.print(piece, &group.sheet, largest);
        }
        for (mut piece, single) in singles {
            piece.adapts_to = adapts.then(|| levels.at(piece.cells, Vec2::ZERO).pixels);
            let reach = single.sweep().transformed(&piece.world_from_object(&piece.instances[0]));
            self.casts(&single.sheet.finish, reach, 0.0);
            self.print(piece, &single.sheet, largest);
        }
    }

    /// Along a short run of one row, sizes on screen lie between those of its ends.
    fn sort_by_size(&self, group: &SheetsNow, mut indices: Range<u32>, levels: &mut Levels) {
        let size = |index| {
            let pixels = group.pixels(&self.camera, index);
            (self.cells(group.sheet.grid, pixels.max_element()), pixels)
        };
        while !indices.is_empty() {
            let (first, row_end) =
                (indices.start, (indices.start + 1).next_multiple_of(group.slots.x));
            let short = group.instance(first).origin.distance(self.camera.eye)
                / 4.0
                / group.step().length();
            let mut end = indices.end.min(row_end).min(first.saturating_add((short as u32).max(1)));
            let (cells, mut pixels) = size(first);
            match size(end - 1) {
                (last, own) if last == cells => pixels = pixels.max(own),
                _ => end = first + 1,
            }
            let instances = &mut levels.at(cells, pixels).instances;
            // Most often they all end up here.
            instances.reserve(if instances.is_empty() { indices.len() } else { 0 });
            instances.extend(group.row(first..end));
            indices.start = end;
        }
    }

    fn sheet_piece(&self, object: &Object, instance: Option<u32>, sheets: &SheetsNow) -> Piece {
        let shape = Shape::Sheet { size: sheets.size, corner: sheets.sheet.corner.max(0.0) };
        let mut piece = self.piece(object, instance, shape, &sheets.sheet.finish);
        (piece.finish.color.w, piece.axes) =
            (sheets.sheet.opacity, sheets.world_from_group.matrix3);
        piece
    }

    fn print(&mut self, mut piece: Piece, sheet: &scene::Sheet, pixels: Vec2) {
        let tiled = Affine2::from_scale(sheet.finish.tiling);
        let mirrored =
            Affine2::from_translation(Vec2::X) * Affine2::from_scale(Vec2::new(-1.0, 1.0));
        let pixels = pixels / sheet.finish.tiling.abs().max(Vec2::splat(0.01));
        piece.faces = [
            self.face(self.source(&sheet.front), tiled, pixels),
            self.face(self.source(&sheet.back), tiled * mirrored, pixels),
        ];
        self.pieces.push(piece);
    }

    /// One point of one sheet, under each of many sets of values for the `keys` of its shader.
    pub fn sheet_trials(
        &self,
        object: &Object,
        index: u32,
        uv: Vec2,
        keys: &[usize],
        trials: &[Vec<Value>],
    ) -> Piece {
        let sheets = SheetsNow::new(&self.values, object, Some(index), self.view);
        let records = Records::new(self.moment, &self.values, object);
        let own: Vec<_> = object
            .params()
            .filter_map(|(key, _)| Some((key, self.values.own(object.slot(Some(index), key))?.0)))
            .collect();
        let mut piece = Piece { point: uv, ..self.sheet_piece(object, Some(index), &sheets) };
        for trial in trials {
            piece.instances.push(sheets.instance(index));
            records.push(
                index,
                own.iter().copied().chain(keys.iter().copied().zip(trial)),
                &mut piece.words,
            );
        }
        piece
    }
}
