//! A book as pieces: its parts, with their pages and their shader's values.

use glam::{Affine2, Mat2, UVec2, Vec2, Vec3};

use super::{BookNow, Composer, records::Records};
use crate::{
    book::{self, Flight, Form, Grip, Part, Side, Turning},
    frame::{Face, Instance, Piece, Shape, Wrap},
    param::{Param, Role, Value},
    runtime::{
        hand::{PRESS, PRESS_PARAM},
        project::Object,
    },
    scene::Binding,
};

/// Enough for a page that is covered, or gone before the eye can rest on it.
const GLIMPSE_PIXELS: f32 = 200.0;
/// Pages that are not showing yet are not worth the memory of a close-up.
const UPCOMING_PIXELS: f32 = 1300.0;
/// How many leaves to each side of the open ones are decoded ahead.
const AHEAD: usize = 2;
/// How many flights of a riffle are decoded ahead.
const FLIGHTS_AHEAD: usize = 40;
const EDGE_TINT: Vec3 = Vec3::new(0.8, 0.77, 0.7);

impl Composer<'_> {
    pub(super) fn add_book(&mut self, object: &Object) {
        let Some(now) = self.moment.book(object) else { return };
        let axes = now.world_from_book.matrix3;
        let world_size = now.size() * Vec2::new(axes.x_axis.length(), axes.z_axis.length());
        self.casts(&now.book.finish, now.sweep().transformed(&now.world_from_book), world_size.x);

        let pixels = world_size
            * self.camera.pixels_per_metre(
                now.world_from_book.translation.into(),
                world_size.min_element() / 4.0,
            );
        // The same columns for every part, so that neighbours bend alike and never cross.
        let cells = self.cells(now.book.grid, (2.0 * pixels.max_element()).max(200.0));
        let page_pixels =
            if now.volume.binding == Binding::Top { Vec2::new(pixels.y, pixels.x) } else { pixels };
        let is_seen_from_below =
            now.world_from_book.inverse().transform_point3(self.camera.eye).y < 0.0;
        let turning = &self.moment.state.books[&object.section].turning;
        let records = Records::new(self.moment, &self.values, object);

        for part in now.build().parts(now.turned, &now.airborne) {
            let mut piece =
                self.leaf_piece(&now, &part, &records, &self.leaf_values(&now, turning, &part));
            piece.cells = if part.shape.form == Form::Flexible { cells } else { cells.with_y(1) };
            let sizes = part.covered.map(|covered| {
                let is_glimpsed =
                    covered && !is_seen_from_below && now.book.finish.show_through == 0.0;
                if is_glimpsed {
                    page_pixels * (GLIMPSE_PIXELS / page_pixels.max_element()).min(1.0)
                } else {
                    page_pixels
                }
            });
            self.print_part(&now, &part, sizes, &mut piece);
            self.pieces.push(piece);
        }
        self.decode_ahead(&now, turning, page_pixels.max_element());
    }

    /// The values, by the shader's keys, that a leaf has beyond those of its book.
    fn leaf_values(&self, now: &BookNow, turning: &Turning, part: &Part) -> Vec<(usize, Value)> {
        let (object, moment) = (now.object, self.moment);
        let Some(leaf) = part.leaf.filter(|_| part.shape.side == Side::Face) else {
            return Vec::new();
        };
        let flight = turning.flights().find(|flight| flight.leaves.start == leaf);
        let time = if flight.is_some_and(|it| it.swing.grip == Grip::Hand) {
            moment.hand_time
        } else {
            moment.time
        };
        let curved: Vec<_> =
            moment.curved(object, flight.and_then(|flight| flight.swing.phase(time))).collect();
        let value_of = |(key, param): (usize, &Param)| {
            let own = curved.iter().find(|(own, _)| *own == key).map(|(_, value)| value.clone());
            let own = own.unwrap_or_else(|| {
                moment.param(&self.values, object.slot(Some(leaf as u32 + 1), key)).into_owned()
            });
            let Some(Flight { swing, .. }) = flight else { return (key, own) };
            let posed = swing.posed(&param.name, &own, time).unwrap_or(own);
            let shared = param.in_crowd.as_ref().unwrap_or(self.values.get(object.slot(None, key)));
            let shapes_it = param.role == Role::Grab || param.in_crowd.is_some();
            (
                key,
                posed.mix(
                    shared,
                    flight.filter(|_| shapes_it).map_or(0.0, |flight| flight.crowding(moment.time)),
                ),
            )
        };
        let press = flight
            .and_then(|flight| flight.swing.posed(&PRESS_PARAM.name, &PRESS_PARAM.default, time));
        let own = object.params().filter(|(_, param)| !param.is_derived()).map(value_of);
        own.chain(press.map(|press| (PRESS, press))).collect()
    }

    fn leaf_piece(
        &self,
        now: &BookNow,
        part: &Part,
        records: &Records,
        own: &[(usize, Value)],
    ) -> Piece {
        let object = now.object;
        let index = part.leaf.map_or(0, |leaf| leaf as u32 + 1);
        let press =
            own.iter().rfind(|(key, _)| *key == PRESS).and_then(|(_, press)| press.number());
        let shape = Shape::Leaf(part.shape.pressed(press.unwrap_or_default() as f32));
        let mut piece = self.piece(object, part.leaf.map(|_| index), shape, &now.book.finish);
        let world_from_part = now.world_from_book * part.book_from_part;
        piece.axes = world_from_part.matrix3;
        piece.instances.push(Instance::at(world_from_part.translation, index));
        piece.finish.backed = true;

        // To a mirrored leaf's shader, a turn back is a turn forward.
        let is_rate = |role: &Role| {
            part.mirrored && matches!(role, Role::Rate(source) if source == "progress")
        };
        let rates = object.params().filter(|(_, param)| is_rate(&param.role));
        let rates: Vec<_> =
            rates.map(|(key, _)| (key, Value::Number(-records.derived(key, index)))).collect();
        let poses = [part.shape.progress, part.shape.progress.round()];
        for progress in &poses[..if part.shape.form == Form::Flexible { 2 } else { 1 }] {
            let progress =
                object.progress_key().map(|key| (key, Value::Number((*progress).into())));
            let values =
                own.iter().chain(&rates).chain(&progress).map(|(key, value)| (*key, value));
            records.push(index, values.filter(|(key, _)| *key != PRESS), &mut piece.words);
        }
        piece
    }

    fn print_part(&mut self, now: &BookNow, part: &Part, sizes: [Vec2; 2], piece: &mut Piece) {
        let finish = &mut piece.finish;
        match part.print {
            book::Print::Pages { front, back } => {
                let pages = if part.mirrored { [back, front] } else { [front, back] };
                let is_board = part.shape.hinge == 0.0;
                if finish.wrap == Wrap::Clamp && !is_board {
                    finish.wrap = Wrap::Margin;
                }
                if is_board || part.shape.offsets != Vec2::ZERO {
                    finish.show_through = 0.0;
                }
                piece.owner.leaf = part.leaf.map(|leaf| (leaf, pages));
                for (side, page) in pages.into_iter().enumerate() {
                    let Some(page) = page else { continue };
                    let fitted = now.page_from_uv(
                        part.shape.size,
                        (side == 1) != part.mirrored,
                        now.volume.pages[page].picture(),
                    );
                    let tiled = Affine2::from_scale(now.book.finish.tiling) * fitted;
                    piece.faces[side] =
                        self.face(Some(&now.volume.pages[page]), tiled, sizes[side]);
                }
            }
            book::Print::Edges([bottom, top]) => {
                finish.color *= EDGE_TINT.extend(1.0);
                (finish.grain, finish.roughness, finish.show_through) = (0.6, 1.0, 0.0);
                finish.grain_from_uv = [Vec2::new(1.5, top - bottom), Vec2::new(0.0, bottom)];
            }
            book::Print::Binding => {
                let at_spine =
                    now.page_from_uv(Vec2::ONE, false, None).transform_point2(Vec2::new(0.01, 0.5));
                let constant = Affine2::from_mat2_translation(Mat2::ZERO, at_spine);
                let face: Face = self.face(Some(&now.volume.pages[0]), constant, sizes[0]);
                (piece.faces, finish.show_through) = ([face.clone(), face], 0.0);
                if part.shape.side == Side::Face {
                    // The spine of an open book shows as a line at the bottom of the gutter.
                    finish.color *= Vec3::splat(1.0 - 0.7 * part.shape.gutter).extend(1.0);
                }
            }
        }
    }

    /// Asks for the pages of the flights to come, and then for those around where they end.
    fn decode_ahead(&mut self, now: &BookNow, turning: &Turning, pixels: f32) {
        let leaves = &now.volume.leaves;
        let mut waiting: Vec<_> =
            turning.flights().filter(|it| it.swing.is_waiting(self.moment.time)).collect();
        waiting.sort_by(|a, b| a.swing.start().total_cmp(&b.swing.start()));
        let flying = waiting.iter().take(FLIGHTS_AHEAD).flat_map(|flight| {
            let (first, last) = (flight.leaves.start, flight.leaves.end - 1);
            [
                leaves.front(first),
                leaves.back(last),
                leaves.front(last + 1),
                first.checked_sub(1).and_then(|it| leaves.back(it)),
            ]
        });
        let goal = turning.goal();
        let near =
            (0..AHEAD).flat_map(|step| [Some(goal + step), goal.checked_sub(step + 1)]).flatten();
        let near: Vec<_> = near.flat_map(|leaf| [leaves.front(leaf), leaves.back(leaf)]).collect();
        let further = (goal.saturating_sub(4 * AHEAD)..goal + 4 * AHEAD)
            .flat_map(|leaf| [leaves.front(leaf), leaves.back(leaf)]);
        let wanted = flying.map(|page| (page, GLIMPSE_PIXELS));
        let wanted = wanted
            .chain(near.into_iter().map(|page| (page, UPCOMING_PIXELS)))
            .chain(further.map(|page| (page, GLIMPSE_PIXELS)));
        for (page, limit) in wanted {
            if let Some(picture) = page.and_then(|page| now.volume.pages[page].picture()) {
                self.shared.upcoming.push((picture.clone(), pixels.min(limit)));
            }
        }
    }

    /// One point of a leaf in the air, under each of many sets of values for the `keys` of its shader.
    pub fn leaf_trials(
        &self,
        now: &BookNow,
        leaf: usize,
        uv: Vec2,
        keys: &[usize],
        trials: &[Vec<Value>],
    ) -> Vec<Piece> {
        let Some(index) = now.airborne.iter().position(|flying| flying.leaves.contains(&leaf))
        else {
            return Vec::new();
        };
        let turning = &self.moment.state.books[&now.object.section].turning;
        let records = Records::new(self.moment, &self.values, now.object);
        let (build, mut airborne) = (now.build(), now.airborne.clone());
        let own = self.leaf_values(now, turning, &build.held_part(now.turned, &airborne, index));
        let progress_at = keys.iter().position(|key| Some(*key) == now.object.progress_key());
        let piece = |trial: &Vec<Value>| {
            airborne[index].progress =
                progress_at.and_then(|at| trial[at].number()).unwrap_or_default() as f32;
            let own: Vec<_> = own
                .iter()
                .cloned()
                .chain(keys.iter().copied().zip(trial.iter().cloned()))
                .collect();
            let piece = self.leaf_piece(
                now,
                &build.held_part(now.turned, &airborne, index),
                &records,
                &own,
            );
            Piece { point: uv, cells: UVec2::ZERO, ..piece }
        };
        trials.iter().map(piece).collect()
    }
}
