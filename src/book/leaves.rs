//! The leaves of a book: what is printed on each, and how stiff it is.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stiffness {
    Soft,
    /// Flat beyond the gutter, like the leaf of an album.
    Hard,
    /// A hard cover.
    Board,
}

/// Leaves and pages both count from 0 here.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaves {
    /// Where each page is printed: 0 is the front of the first leaf, and 1 its back.
    sides: Vec<usize>,
    one_sided: bool,
    stiffness: Vec<Stiffness>,
    /// The paper before each leaf and after the last, in thicknesses of one soft leaf.
    depths: Vec<f32>,
}

impl Leaves {
    /// For each page, `opens_spread` says whether it must face the next; a blank may go before it.
    pub fn new(
        opens_spread: &[bool],
        one_sided: bool,
        boards: bool,
        hard: impl Fn(usize) -> bool,
    ) -> Self {
        let mut next = 0;
        let side_of = |opens_spread: &bool| {
            let side = next + usize::from(*opens_spread && !one_sided && next % 2 == 0);
            next = side + if one_sided { 2 } else { 1 };
            side
        };
        let sides = opens_spread.iter().map(side_of).collect();
        let count = next.div_ceil(2).max(if boards { 2 } else { 1 });
        let stiffness_of = |leaf| match leaf {
            _ if boards && (leaf == 0 || leaf == count - 1) => Stiffness::Board,
            _ if hard(leaf) => Stiffness::Hard,
            _ => Stiffness::Soft,
        };
        let stiffness: Vec<Stiffness> = (0..count).map(stiffness_of).collect();
        let ends = stiffness.iter().scan(0.0, |depth, stiffness| {
            *depth += match stiffness {
                Stiffness::Soft => 1.0,
                Stiffness::Hard => 5.0,
                Stiffness::Board => 0.0,
            };
            Some(*depth)
        });
        let depths = [0.0].into_iter().chain(ends).collect();
        Self { sides, one_sided, stiffness, depths }
    }

    pub fn count(&self) -> usize {
        self.stiffness.len()
    }

    /// Whether the same pages are on the same leaves, however stiff those are.
    pub fn is_printed_like(&self, other: &Self) -> bool {
        (&self.sides, self.one_sided, self.count())
            == (&other.sides, other.one_sided, other.count())
    }

    pub fn stiffness(&self, leaf: usize) -> Stiffness {
        self.stiffness[leaf]
    }

    pub fn is_one_sided(&self) -> bool {
        self.one_sided
    }

    /// The leaves between the boards, if there are any boards.
    pub fn paper(&self) -> Range<usize> {
        let boards = usize::from(self.stiffness[0] == Stiffness::Board);
        boards..self.count() - boards
    }

    /// How many leaves can be turned. A blank back is not worth closing a one-sided book for.
    pub fn turnable(&self) -> usize {
        if self.one_sided { self.sides.len() - 1 } else { self.count() }
    }

    pub fn front(&self, leaf: usize) -> Option<usize> {
        self.sides.binary_search(&(2 * leaf)).ok()
    }

    pub fn back(&self, leaf: usize) -> Option<usize> {
        self.sides.binary_search(&(2 * leaf + 1)).ok()
    }

    /// How many leaves lie on the left when `page` shows.
    pub fn turned_at(&self, page: usize) -> usize {
        self.sides[page.min(self.sides.len() - 1)].div_ceil(2)
    }

    /// The first page that shows, or else the nearest before.
    pub fn page_at(&self, turned: usize) -> usize {
        let left = turned.checked_sub(1).and_then(|leaf| self.back(leaf));
        left.unwrap_or(self.sides.partition_point(|side| *side <= 2 * turned).saturating_sub(1))
    }

    /// The paper before `leaf`, which may be a fraction.
    pub fn depth(&self, leaf: f32) -> f32 {
        let whole = (leaf.max(0.0) as usize).min(self.count() - 1);
        let fraction = (leaf - whole as f32).clamp(0.0, 1.0);
        self.depths[whole] + (self.depths[whole + 1] - self.depths[whole]) * fraction
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_page_can_be_opened() {
        for (pages, one_sided, boards) in [(1, false, true), (7, false, false), (4, true, true)] {
            let leaves = Leaves::new(&vec![false; pages], one_sided, boards, |_| false);
            for page in 0..pages {
                let turned = leaves.turned_at(page);
                let left = turned.checked_sub(1).and_then(|leaf| leaves.back(leaf));
                assert!([left, leaves.front(turned)].contains(&Some(page)), "{page} of {pages}");
                assert!(turned <= leaves.turnable());
                assert_eq!(leaves.turned_at(leaves.page_at(turned)), turned);
            }
        }
    }

    #[test]
    fn the_halves_of_a_wide_page_face_each_other() {
        let leaves = Leaves::new(&[false, false, true, false], false, false, |_| false);
        assert_eq!((leaves.back(0), leaves.front(1)), (Some(1), None));
        assert_eq!((leaves.back(1), leaves.front(2)), (Some(2), Some(3)));
    }
}
