//! A run of pages, with the links and the outline that lead between them.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
    sync::OnceLock,
};

use glam::{UVec2, Vec2};

use super::{
    Painter, Picture, open,
    pdf::Pdf,
    picture::{Format, Half},
};
use crate::{
    diagnostic::{Diagnostic, Result},
    source::Files,
};

/// Two US Letter pages side by side are 1.29 times as wide as they are tall.
const WIDE: f32 = 1.2;

#[derive(Debug)]
pub struct Document {
    pages: Vec<Picture>,
    /// Where each page of each file first appears.
    places: OnceLock<HashMap<(u64, usize), usize>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    pub title: String,
    /// 0 at the top level.
    pub depth: usize,
    pub page: usize,
}

/// A rectangle in the uv of its upright picture, with v down.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub min: Vec2,
    pub max: Vec2,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Page(usize),
    /// Always `http:`, `https:` or `mailto:`.
    Url(String),
}

impl Document {
    /// Each path is a PDF, CBZ, SVG, image or folder, or one page of one: `album.pdf#3`.
    /// No page is decoded.
    pub fn open(paths: &[PathBuf], password: Option<&str>, files: &Files) -> Result<Self> {
        open::pages(paths, password, files).map(Self::new)
    }

    fn new(pages: Vec<Picture>) -> Self {
        Self { pages, places: OnceLock::new() }
    }

    /// Never empty. Headings and links index these.
    pub fn pages(&self) -> &[Picture] {
        &self.pages
    }

    /// Refuses a lone picture that cannot be decoded, and a PDF that may still be being copied.
    pub fn check_whole(&self) -> Result<()> {
        for (picture, pdf) in self.pdfs() {
            if pdf.is_cut_short() {
                return Err(Diagnostic::new(format!(
                    "the file of {} is cut short",
                    picture.name()
                ))
                .help("it is shown once it is whole, or as far as it goes after a restart"));
            }
        }
        match self.pages() {
            [only] => Painter::default().draw(only, UVec2::ONE).map(drop),
            _ => Ok(()),
        }
    }

    /// Each with the first of its pages.
    fn pdfs(&self) -> impl Iterator<Item = (&Picture, &Pdf)> {
        let mut seen = HashSet::new();
        self.pages.iter().filter_map(move |picture| match picture.format() {
            Format::Pdf(pdf) if seen.insert(picture.version()) => Some((picture, &**pdf)),
            _ => None,
        })
    }

    pub fn outline(&self) -> Vec<Heading> {
        let mut outline = Vec::new();
        for (picture, pdf) in self.pdfs() {
            outline.extend(pdf.outline().into_iter().filter_map(|heading| {
                Some(Heading { page: self.place(picture, heading.page)?, ..heading })
            }));
        }
        outline
    }

    /// The links on a page, less those to pages that this document leaves out.
    pub fn links(&self, page: usize) -> Vec<Link> {
        let Some(picture) = self.pages.get(page) else { return Vec::new() };
        let Format::Pdf(pdf) = picture.format() else { return Vec::new() };
        let on_picture = |uv: Vec2| {
            let u = picture.half.map_or(uv.x, |half| 2.0 * uv.x - f32::from(half as u8));
            uv.with_x(u).clamp(Vec2::ZERO, Vec2::ONE)
        };
        let links = pdf.links(picture.page).into_iter().filter_map(|link| {
            let target = match link.target {
                Target::Page(page) => Target::Page(self.place(picture, page)?),
                url => url,
            };
            Some(Link { min: on_picture(link.min), max: on_picture(link.max), target })
        });
        links.filter(|link| link.min.cmplt(link.max).all()).collect()
    }

    /// Makes two pages of each that is clearly wider than tall. It reads every page's size.
    pub fn split_wide_pages(&self, right_half_first: bool) -> Self {
        let halves =
            if right_half_first { [Half::Right, Half::Left] } else { [Half::Left, Half::Right] };
        let mut pages = Vec::new();
        for page in &self.pages {
            if page.half.is_none() && page.size().is_ok_and(|size| size.x >= WIDE * size.y) {
                pages.extend(halves.map(|half| page.halved(half)));
            } else {
                pages.push(page.clone());
            }
        }
        Self::new(pages)
    }

    /// Where `page` of the file that `picture` comes from is in this document.
    fn place(&self, picture: &Picture, page: usize) -> Option<usize> {
        let places = self.places.get_or_init(|| {
            let last_to_first = self.pages.iter().enumerate().rev();
            last_to_first.map(|(place, it)| ((it.version(), it.page), place)).collect()
        });
        places.get(&(picture.version(), page)).copied()
    }
}
