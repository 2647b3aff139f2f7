//! Loads a book's pages, and works out its leaves and its proportions.

use glam::Vec2;

use super::{
    loader::{DocumentKey, Loading},
    project::{Source, Volume},
};
use crate::{
    book::Leaves,
    content::Picture,
    diagnostic::{Diagnostic, Result},
    param::{Slot, Value, Values},
    scene::{self, Binding, Cover, Layout, USUAL_SIZE},
};

/// A book takes the middle shape of its first few pages, as a cover or a fold-out may differ.
const SAMPLED_PAGES: usize = 5;

impl Loading<'_> {
    pub fn volume(
        &mut self,
        book: &scene::Book,
        section: usize,
        values: &Values,
    ) -> Result<Volume> {
        if book.pages.is_empty() {
            return Err(Diagnostic::new("a book needs pages").help("add `pages = \"file.pdf\"`"));
        }
        if book.split && book.binding == Binding::Top {
            return Err(Diagnostic::new(
                "a book that is bound at the top cannot `split` wide pages",
            )
            .help("they are cut into a left and a right half"));
        }
        let paths: Vec<_> = book.pages.iter().map(|written| self.path(written)).collect();
        let (mut pages, mut documents) = (Vec::new(), Vec::new());
        for run in paths.chunk_by(|a, b| !scene::is_scene_file(a) && !scene::is_scene_file(b)) {
            if scene::is_scene_file(&run[0]) {
                pages.push(self.inset(run[0].clone())?);
                continue;
            }
            let split = book.split.then_some(book.binding == Binding::Right);
            let document = self.document(DocumentKey {
                paths: run.to_vec(),
                password: book.password.clone(),
                split,
            })?;
            documents.push((pages.len(), document.clone()));
            pages.extend(document.pages().iter().cloned().map(Source::Picture));
        }
        let key = values.catalog.sections()[section].key("hard").unwrap_or_default();
        let is_hard = |leaf: usize| {
            *values.get(Slot { section, instance: Some(leaf as u32 + 1), key })
                == Value::Switch(true)
        };
        Ok(Volume {
            leaves: Leaves::new(
                &first_halves(&pages),
                book.layout == Layout::Single,
                book.cover == Cover::Hard,
                is_hard,
            ),
            page_size: page_size(&pages),
            binding: book.binding,
            outline: Default::default(),
            pages,
            documents,
        })
    }
}

fn first_halves(pages: &[Source]) -> Vec<bool> {
    let mut is_first = false;
    let halves = pages.iter().map(|page| {
        is_first = !is_first && page.picture().is_some_and(Picture::is_half);
        is_first
    });
    halves.collect()
}

fn page_size(pages: &[Source]) -> Vec2 {
    let sizes = pages.iter().take(SAMPLED_PAGES).filter_map(|page| page.picture()?.size().ok());
    let mut heights: Vec<f32> =
        sizes.map(|size| USUAL_SIZE.x * (size.y / size.x).clamp(0.2, 5.0)).collect();
    heights.sort_by(f32::total_cmp);
    heights.get(heights.len() / 2).map_or(USUAL_SIZE, |height| USUAL_SIZE.with_y(*height))
}
