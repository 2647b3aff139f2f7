//! Matching by name across a reload.

use std::collections::BTreeMap;

use super::{
    sequence::Sequence,
    track::{Motion, Track},
};
use crate::param::{Catalog, Slot};

/// Where the sections and addresses of one catalog are in another.
pub struct Moves<'a> {
    pub old: &'a Catalog,
    pub new: &'a Catalog,
}

impl Moves<'_> {
    pub fn section(&self, section: usize) -> Option<usize> {
        self.new.find(&self.old.sections().get(section)?.name)
    }

    pub fn slot(&self, slot: Slot) -> Option<Slot> {
        self.new.same_as(self.old, slot)
    }

    pub fn map<T: Clone>(
        &self,
        map: &BTreeMap<Slot, T>,
        fix: impl Fn(Slot, &mut T),
    ) -> BTreeMap<Slot, T> {
        let moved = map.iter().filter_map(|(slot, item)| {
            let (slot, mut item) = (self.slot(*slot)?, item.clone());
            fix(slot, &mut item);
            Some((slot, item))
        });
        moved.collect()
    }

    pub fn sequence(&self, old: &Sequence) -> Sequence {
        let mut new = old.clone();
        new.tracks = self.map(&old.tracks, |slot, Track(segments)| {
            for segment in segments {
                segment.from.move_to(slot);
                if let Motion::Stagger { spread, .. } | Motion::Wave { spread, .. } =
                    &mut segment.motion
                {
                    spread.slot = slot;
                }
            }
        });
        new.cues.retain_mut(|cue| self.section(cue.book).map(|book| cue.book = book).is_some());
        new.finish();
        new
    }
}
