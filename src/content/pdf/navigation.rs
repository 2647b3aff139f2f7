//! A PDF's links and outline, which hayro leaves as raw objects. Pages count within the file.

use std::collections::{HashMap, HashSet};

use glam::Vec2;
use hayro::{
    hayro_interpret::{RectExt, TransformExt},
    hayro_syntax::{
        object::{self, Array, Dict, MaybeRef, Name, Object, ObjectIdentifier, Rect},
        page::Page,
    },
};

use super::{Parsed, Pdf};
use crate::content::{Heading, Link, Target, failure::reading};

/// Other schemes can start programs or open files, which a book must not do.
const SCHEMES: [&str; 3] = ["http:", "https:", "mailto:"];

impl Pdf {
    pub fn outline(&self) -> Vec<Heading> {
        self.navigate(|parsed, destinations| {
            let first = catalog(parsed).get::<Dict>(b"Outlines").and_then(|it| it.get(b"First"));
            let mut waiting: Vec<(Dict, usize)> = first.map(|item| (item, 0)).into_iter().collect();
            let mut seen = HashSet::new();
            let mut outline = Vec::new();
            // A title that only groups others leads where the first of them does.
            let mut groups: Vec<(String, usize)> = Vec::new();
            while let Some((item, depth)) = waiting.pop() {
                if !seen.insert(item.data().as_ptr()) {
                    continue;
                }
                waiting.extend(item.get(b"Next").map(|next| (next, depth)));
                waiting.extend(item.get(b"First").map(|child| (child, depth + 1)));
                while groups.pop_if(|group| group.1 >= depth).is_some() {}
                let title = item.get::<object::String>(b"Title");
                groups.push((title.map(|title| decode(&title)).unwrap_or_default(), depth));
                if let Some(Target::Page(page)) = destinations.target(&item, 0) {
                    outline.extend(groups.drain(..).map(|(title, depth)| Heading {
                        title,
                        depth,
                        page,
                    }));
                }
            }
            outline
        })
    }

    pub fn links(&self, index: usize) -> Vec<Link> {
        self.navigate(|parsed, destinations| {
            let page = &parsed.pages()[index];
            let annotations = page.raw().get::<Array>(b"Annots").unwrap_or_default();
            let is_link = |it: &Dict| it.get::<Name>(b"Subtype").as_deref() == Some(b"Link");
            let links = annotations.filter_iter::<Dict>().filter(is_link).filter_map(|link| {
                let (min, max) = upright_uv(page, link.get(b"Rect")?);
                Some(Link { min, max, target: destinations.target(&link, index)? })
            });
            links.collect()
        })
    }

    /// A book whose links are damaged is still worth reading, so a fault gives none.
    fn navigate<T>(&self, find: impl FnOnce(&Parsed, &Destinations) -> Vec<T>) -> Vec<T> {
        let parsed = self.parsed();
        let destinations = || self.destinations.get_or_init(|| Destinations::of(&parsed));
        reading("links", || Ok(find(&parsed, destinations()))).unwrap_or_default()
    }
}

/// The page that each object and each name stands for.
pub struct Destinations {
    pages: HashMap<ObjectIdentifier, usize>,
    named: HashMap<Vec<u8>, usize>,
    page_count: usize,
}

impl Destinations {
    fn of(parsed: &Parsed) -> Self {
        let pages = parsed.pages().iter().zip(0..);
        let pages = pages.filter_map(|(page, index)| Some((page.raw().obj_id()?, index))).collect();
        let mut all = Self { pages, named: HashMap::new(), page_count: parsed.pages().len() };
        let catalog = catalog(parsed);

        let table = catalog.get::<Dict>(b"Dests").unwrap_or_default();
        table.keys().for_each(|name| all.name(&name, table.get(&name)));

        let tree = catalog.get::<Dict>(b"Names").and_then(|names| names.get::<Dict>(b"Dests"));
        let mut waiting = Vec::from_iter(tree);
        let mut seen = HashSet::new();
        while let Some(node) = waiting.pop() {
            if seen.insert(node.data().as_ptr()) {
                waiting
                    .extend(node.get::<Array>(b"Kids").unwrap_or_default().filter_iter::<Dict>());
                let mut pairs = node.get::<Array>(b"Names").unwrap_or_default().flex_iter();
                while let Some(name) = pairs.next::<object::String>() {
                    all.name(&name, pairs.next());
                }
            }
        }
        all
    }

    fn name(&mut self, name: &[u8], destination: Option<Object>) {
        let place = match destination {
            Some(Object::Dict(wrapper)) => wrapper.get(b"D"),
            place => place,
        };
        if let Some(page) = place.and_then(|place| self.page(place)) {
            self.named.insert(name.to_vec(), page);
        }
    }

    fn page(&self, destination: Object) -> Option<usize> {
        match destination {
            Object::Name(name) => self.named.get(&*name).copied(),
            Object::String(name) => self.named.get(&*name).copied(),
            Object::Array(place) => match place.raw_iter().next()? {
                MaybeRef::Ref(page) => self.pages.get(&page.into()).copied(),
                MaybeRef::NotRef(_) => place.iter::<usize>().next(),
            },
            _ => None,
        }
    }

    /// Where a link or a heading leads from the page `here`.
    fn target(&self, owner: &Dict, here: usize) -> Option<Target> {
        let Some(action) = owner.get::<Dict>(b"A") else {
            return self.page(owner.get(b"Dest")?).map(Target::Page);
        };
        match &*action.get::<Name>(b"S")? {
            b"GoTo" => self.page(action.get(b"D")?).map(Target::Page),
            b"Named" => match &*action.get::<Name>(b"N")? {
                b"FirstPage" => Some(0),
                b"PrevPage" => here.checked_sub(1),
                b"NextPage" => Some(here + 1),
                b"LastPage" => Some(self.page_count - 1),
                _ => None,
            }
            .map(Target::Page),
            b"URI" => {
                let url = action.get::<object::String>(b"URI")?;
                let url = encoding_rs::UTF_8.decode(&url).0.trim().to_owned();
                let lowercase = url.to_ascii_lowercase();
                SCHEMES.iter().any(|it| lowercase.starts_with(it)).then_some(Target::Url(url))
            }
            _ => None,
        }
    }
}

fn catalog(parsed: &Parsed) -> Dict<'_> {
    parsed.xref().get(parsed.xref().root_id()).unwrap_or_default()
}

fn upright_uv(page: &Page, area: Rect) -> (Vec2, Vec2) {
    let area = page.initial_transform(true).to_kurbo().transform_rect_bbox(area.to_kurbo());
    let uv = |x, y| Vec2::new(x as f32, y as f32) / Vec2::from(page.render_dimensions());
    (uv(area.x0, area.y0), uv(area.x1, area.y1))
}

/// A text string is Unicode if it has a byte order mark, and otherwise in PDFDocEncoding.
fn decode(bytes: &[u8]) -> String {
    // It departs from Latin-1 at 0x80 to 0xa0.
    const UPPER: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";
    let letter = |&byte: &u8| {
        let upper = byte.checked_sub(0x80).and_then(|index| UPPER.chars().nth(index.into()));
        upper.unwrap_or(byte.into())
    };
    let text: String = match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into(),
        None => bytes.iter().map(letter).collect(),
    };
    text.replace(char::is_control, " ").trim().to_owned()
}
