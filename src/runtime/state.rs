//! All that changes as a scene runs. It is plain data, so a checkpoint is a clone.

use std::collections::{BTreeMap, VecDeque};

use super::{
    derived::Derived,
    hand::Hand,
    project::{Object, Project, Volume},
};
use crate::{
    book::{Swing, Turning},
    param::{Layer, Slot, Value},
    scene::{self, Keys},
    script::{self, BookFacts},
};

pub const STEP: f64 = 1.0 / 60.0;

/// The step that ends at `time` or next after it. Step 0 starts and ends at 0.
pub fn step_at(time: f64) -> u64 {
    (time * 60.0 - 1e-6).ceil().max(0.0) as u64
}

pub fn end_of(step: u64) -> f64 {
    step as f64 / 60.0
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// How many steps have been taken.
    pub steps: u64,
    /// By section.
    pub books: BTreeMap<usize, BookState>,
    /// The sheets that a visitor has moved, by section and instance.
    pub sheets: BTreeMap<(usize, u32), Moved>,
    pub hand: Hand,
    pub script: script::State,
    /// What the script had set before the last step.
    pub set_before: Layer,
    /// For each instance, by the group's slot.
    pub derived: BTreeMap<Slot, Vec<Derived>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BookState {
    pub turning: Turning,
    /// Where the script was last told that the book is going.
    pub announced: usize,
    /// The goals of the turns that have yet to end, and whether each is forward.
    pub under_way: VecDeque<(usize, bool)>,
    /// Whether it was the script that last turned it.
    pub is_cued: bool,
    /// The `progress` that held a leaf up until a visitor took over. Another value holds one up again.
    pub let_down: Option<f64>,
    /// The page that a shorter version of the book has lost, as one that is half copied may.
    pub lost_page: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Moved {
    pub swing: Swing,
    /// Its `@grab` values from all other sources. When they change, they take over again.
    pub beneath: Vec<Value>,
}

impl From<Swing> for Moved {
    fn from(swing: Swing) -> Self {
        Self { swing, beneath: Vec::new() }
    }
}

impl BookState {
    /// `page` counts from 1.
    pub fn open_at(volume: &Volume, page: u32) -> Self {
        let turned = volume.leaves.turned_at(page.saturating_sub(1) as usize);
        Self {
            turning: Turning::open_at(turned),
            announced: turned,
            under_way: VecDeque::new(),
            is_cued: false,
            let_down: None,
            lost_page: None,
        }
    }
}

impl State {
    pub fn new(project: &Project) -> Self {
        let open = |(object, volume): (&Object, _)| {
            (object.section, BookState::open_at(volume, written_page(project, object)))
        };
        Self { books: project.books().map(open).collect(), ..Self::default() }
    }

    /// The end of the last step.
    pub fn time(&self) -> f64 {
        end_of(self.steps.saturating_sub(1))
    }

    /// The page, from 1, that a book is open at or on its way to.
    pub fn page(&self, object: &Object) -> u32 {
        let page =
            |volume: &Volume| volume.leaves.page_at(self.books[&object.section].turning.goal());
        object.volume().map_or(0, page) as u32 + 1
    }

    pub fn facts(&self, project: &Project) -> Vec<BookFacts> {
        let facts = |(object, volume): (&Object, &Volume)| BookFacts {
            section: object.section,
            pages: volume.pages.len() as u32,
            page: self.page(object),
        };
        project.books().map(facts).collect()
    }

    /// This state under another version of the project, matched by name.
    pub fn carried(&self, old: &Project, new: &Project) -> Self {
        let successor = |section: usize| new.named(&old.object(section)?.name);
        let mut carried = Self { steps: self.steps, ..Self::new(new) };
        let mut unbroken = Vec::new();
        for (before, before_volume) in old.books() {
            let Some((after, volume)) =
                successor(before.section).and_then(|it| Some((it, it.volume()?)))
            else {
                continue;
            };
            if written_page(old, before) != written_page(new, after) {
                continue;
            }
            let book = if volume.leaves.is_printed_like(&before_volume.leaves) {
                unbroken.push(before.section);
                let book = self.books[&before.section].clone();
                // A new curl is there to be looked at.
                BookState {
                    let_down: book.let_down.filter(|_| before.shader.deform == after.shader.deform),
                    ..book
                }
            } else {
                let page = self.books[&before.section].lost_page.unwrap_or(self.page(before));
                let lost_page = Some(page).filter(|page| *page as usize > volume.pages.len());
                BookState { lost_page, ..BookState::open_at(volume, page) }
            };
            carried.books.insert(after.section, book);
        }
        for ((section, instance), moved) in &self.sheets {
            if let Some(after) =
                successor(*section).filter(|after| after.instances().contains(instance))
            {
                carried.sheets.insert((after.section, *instance), moved.clone());
                unbroken.push(*section);
            }
        }
        carried.hand = self.hand.carried(|section| {
            Some(successor(section).filter(|_| unbroken.contains(&section))?.section)
        });
        carried.script = self.script.carried(&old.catalog, &new.catalog);
        new.script.adopt(&mut carried.script);
        let same = |slot: &Slot| new.catalog.resolve(&old.catalog.address(*slot)).ok();
        carried.derived = self
            .derived
            .iter()
            .filter_map(|(slot, all)| Some((same(slot)?, all.clone())))
            .collect();
        carried
    }

    /// Roughly what a clone costs, in kilobytes.
    pub fn weight(&self) -> usize {
        let flights: usize = self.books.values().map(|book| book.turning.flights().count()).sum();
        let derived: usize = self.derived.values().map(Vec::len).sum();
        4 + (flights + self.sheets.len()) / 4 + self.script.layer().len() / 8 + derived / 32
    }
}

pub fn written_page(project: &Project, book: &Object) -> u32 {
    scene::Book::read(&project.written_values(), book.section, None).page
}
