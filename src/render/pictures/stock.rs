//! Which copies of which pictures are on the shelves. A new one takes the place of the one that was
//! wanted longest ago.

use std::collections::{BTreeMap, HashMap};

use super::{
    shelf::{Place, Shelf},
    wants::{Format, Want},
    workers::Decoded,
};
use crate::{content::Picture, diagnostic::Diagnostic, render::Gpu};

/// Frames after which a shelf that nothing has wanted is given back.
const SHELF_LIFE: u64 = 240;
const MAX_SHELF_BYTES: usize = 256 << 20;
pub const WHITE: ShelfId = 0;

pub type ShelfId = u64;

#[derive(Clone)]
pub struct Held {
    pub format: Format,
    pub shelf: ShelfId,
    pub layer: u32,
    pub has_alpha: bool,
    pub fault: Option<Diagnostic>,
}

pub struct Stock {
    gpu: Gpu,
    shelves: BTreeMap<ShelfId, Shelf>,
    next_shelf: ShelfId,
    held: HashMap<Picture, Vec<Held>>,
    frame: u64,
}

impl Stock {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            shelves: [(WHITE, Shelf::white(gpu))].into(),
            next_shelf: WHITE + 1,
            held: HashMap::new(),
            frame: 1,
        }
    }

    pub fn begin_frame(&mut self) {
        self.give_back(SHELF_LIFE);
        self.frame += 1;
    }

    pub fn exact(&self, want: &Want) -> Option<&Held> {
        self.held.get(&want.picture)?.iter().find(|held| held.format == want.format)
    }

    /// The copy that is wanted, or else the largest that can stand in for it.
    pub fn nearest(&self, want: &Want) -> Option<&Held> {
        let mut copies = self.held.get(&want.picture)?.iter();
        let stand_ins =
            copies.clone().filter(|held| !want.format.is_parameter && !held.format.is_parameter);
        let exact = copies.find(|held| held.format == want.format);
        exact.or_else(|| stand_ins.max_by_key(|held| held.format.size.x))
    }

    /// Keeps the nearest copy for this frame, and returns its format.
    pub fn keep(&mut self, want: &Want) -> Option<Format> {
        let &Held { format, shelf, layer, .. } = self.nearest(want)?;
        self.shelves.get_mut(&shelf)?.places[layer as usize].used = self.frame;
        Some(format)
    }

    /// If it takes a new shelf, that has room for `alike`.
    pub fn store(&mut self, decoded: Decoded, alike: usize, encoder: &mut wgpu::CommandEncoder) {
        let Decoded { want, texels, has_alpha, fault } = decoded;
        let (shelf, layer) = self.take_place(want.format, alike, Some(want.clone()));
        texels.copy_to(encoder, self.view(shelf).texture(), layer);
        let held = Held { format: want.format, shelf, layer, has_alpha, fault };
        self.held.entry(want.picture).or_default().push(held);
    }

    pub fn take_place(
        &mut self,
        format: Format,
        alike: usize,
        holds: Option<Want>,
    ) -> (ShelfId, u32) {
        let shelves = self.shelves.range_mut(WHITE + 1..).filter(|(_, it)| it.format == format);
        let vacancies = shelves.filter_map(|(id, shelf)| Some((shelf.vacancy(self.frame)?, *id)));
        let (id, layer) = match vacancies.min_by_key(|((used, _), _)| *used) {
            Some(((_, layer), id)) => (id, layer),
            None => (self.add_shelf(format, alike), 0),
        };
        let place = self.shelves.get_mut(&id).map(|shelf| &mut shelf.places[layer as usize]);
        let evicted = place
            .and_then(|place| std::mem::replace(place, Place { holds, used: self.frame }).holds);
        evicted.inspect(|want| self.forget(want));
        (id, layer)
    }

    fn add_shelf(&mut self, format: Format, layers: usize) -> ShelfId {
        // The view has changed, so sizes that it no longer wants make room.
        self.give_back(1);
        let most = self.gpu.device.limits().max_texture_array_layers as usize;
        let layers = layers.min(most).min(MAX_SHELF_BYTES / format.bytes()).max(1);
        self.shelves.insert(self.next_shelf, Shelf::new(&self.gpu, format, layers));
        self.next_shelf += 1;
        self.next_shelf - 1
    }

    /// Drops the shelves that were last wanted more than `age` frames ago.
    fn give_back(&mut self, age: u64) {
        let is_stale = |_: &ShelfId, shelf: &mut Shelf| shelf.last_used() + age < self.frame;
        let stale: Vec<_> = self.shelves.extract_if(WHITE + 1.., is_stale).collect();
        for place in stale.iter().flat_map(|(_, shelf)| &shelf.places) {
            place.holds.as_ref().inspect(|want| self.forget(want));
        }
    }

    fn forget(&mut self, want: &Want) {
        let mut copies = self.held.remove(&want.picture).unwrap_or_default();
        copies.retain(|held| held.format != want.format);
        if !copies.is_empty() {
            self.held.insert(want.picture.clone(), copies);
        }
    }

    pub fn has(&self, shelf: ShelfId) -> bool {
        self.shelves.contains_key(&shelf)
    }

    pub fn view(&self, shelf: ShelfId) -> &wgpu::TextureView {
        &self.shelves[&shelf].view
    }

    pub fn memory(&self) -> usize {
        self.shelves.values().map(|shelf| shelf.format.bytes() * shelf.places.len()).sum()
    }
}
