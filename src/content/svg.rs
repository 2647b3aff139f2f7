//! SVG, with the pictures and fonts that it links to.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use glam::Vec2;
use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg::{
        self, Fill, Font, FontData, FontKey, FontResolver, FontdbResolver, Group,
        ImageHrefResolver, ImageKind, Node, Options, Paint, Resolvers, Stroke, Tree,
        fontdb::{Database, FaceInfo, Language, Source},
    },
};

use super::{
    Image, Picture,
    bytes::Bytes,
    failure::{damaged, within},
    fonts,
    image::Window,
    picture::Format,
};
use crate::{
    diagnostic::{Diagnostic, Result},
    source::{self, Files, hash},
};

const MAX_PART_PIXELS: usize = 1 << 28;

pub struct Svg(Bytes);

/// A picture that changes when the SVG does, or any file that it links to.
pub fn picture(name: String, bytes: Bytes, files: &Files) -> Picture {
    let mut version = bytes.version(files);
    let svg = Svg(bytes);
    if let Bytes::File(_) = svg.0 {
        // A fault here is reported when the page is drawn.
        let text = svg.text().unwrap_or_default();
        let links = links(&text).filter(|uri| !uri.starts_with("data:"));
        for linked in links.filter_map(|uri| svg.linked(uri).ok()) {
            version = hash((version, linked.version(files)));
        }
    }
    Picture::new(name, version, Format::Svg(svg))
}

impl Svg {
    pub fn size(&self) -> Result<Vec2> {
        let image_href = ImageHrefResolver {
            resolve_data: Box::new(|_, _, _, _| None),
            resolve_string: Box::new(|_, _, _| None),
        };
        let size = parse(&self.text()?, &Resolvers { image_href, ..Resolvers::default() })?.size();
        Ok(Vec2::new(size.width(), size.height()))
    }

    pub fn draw(&self, window: Window) -> Result<Image> {
        let text = self.text()?;
        let fonts = Fonts::with(self.own_fonts(&text)?);
        let broken_link = OnceLock::new();
        let load = |name: &str, bytes: Result<_>, options: &Options, resolvers: &Resolvers| {
            let image = bytes.and_then(|bytes| {
                // This type asks usvg to go by the bytes.
                ImageHrefResolver::default_data_resolver()("text/plain", bytes, options, resolvers)
                    .ok_or_else(|| {
                        Diagnostic::new(format!("{name} is not a PNG, JPEG, WebP, GIF or SVG"))
                    })
            });
            image.map_err(|error| broken_link.set(error)).ok()
        };
        let image_href = ImageHrefResolver {
            resolve_data: Box::new(|_, bytes, options, resolvers| {
                load("a picture in it", Ok(bytes), options, resolvers)
            }),
            resolve_string: Box::new(|uri, options, resolvers| {
                load(uri, self.read_linked(uri), options, resolvers)
            }),
        };
        let tree = parse(&text, &Resolvers { image_href, font: &fonts })?;
        match broken_link.into_inner().or(fonts.lacked.get().copied().map(fonts::missing)) {
            Some(error) => Err(error),
            None => render(&tree, window),
        }
    }

    fn text(&self) -> Result<String> {
        let mut bytes = self.0.all()?;
        if bytes.starts_with(b"\x1f\x8b") {
            bytes = usvg::decompress_svgz(&bytes).map_err(damaged)?.into();
        }
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    fn linked(&self, uri: &str) -> Result<Bytes> {
        match &self.0 {
            Bytes::File(path) => Bytes::linked(source::folder_of(path), uri),
            _ if uri.starts_with("data:") => Bytes::linked(Path::new(""), uri),
            _ => Err(Diagnostic::new(format!("it links to {uri} from inside an archive"))
                .help("embed what it links to, or unpack the archive")),
        }
    }

    fn read_linked(&self, uri: &str) -> Result<Arc<Vec<u8>>> {
        Ok(Arc::new(self.linked(uri)?.all()?.into_owned()))
    }

    /// The faces of the `@font-face` rules, which usvg does not read. Like a browser, it takes
    /// the first source that it can use, and the next family if there is none.
    fn own_fonts(&self, text: &str) -> Result<Vec<FaceInfo>> {
        let mut faces = Vec::new();
        for rule in between(text, "@font-face", &['}']) {
            let family = between(rule, "font-family", &[';']).next().unwrap_or_default();
            let family = unquoted(family.trim_start().trim_start_matches(':'));
            let mut found = Database::new();
            for source in urls(rule).filter_map(|uri| self.linked(uri).ok()) {
                if found.is_empty() {
                    found.load_font_source(Source::Binary(Arc::new(source.all()?.into_owned())));
                }
            }
            faces.extend(found.faces().cloned().map(|mut face| {
                face.families.push((family.to_owned(), Language::English_UnitedStates));
                face
            }));
        }
        Ok(faces)
    }
}

/// Draws an SVG of our own making, with whatever fonts there are.
pub fn draw_text(text: &str, window: Window) -> Result<Image> {
    let fonts = Fonts::with(Vec::new());
    render(&parse(text, &Resolvers { font: &fonts, ..Resolvers::default() })?, window)
}

fn parse(text: &str, resolvers: &Resolvers) -> Result<Tree> {
    Tree::from_str(text, &Options::default(), resolvers).map_err(|error| match error {
        usvg::Error::ParsingFailed(error) => damaged(error),
        _ => damaged(error),
    })
}

fn render(tree: &Tree, window: Window) -> Result<Image> {
    let size = window.size();
    let Some(mut pixmap) = Pixmap::new(size.x, size.y) else { return Ok(Image::blank(size)) };
    let scale = window.whole.as_vec2() / Vec2::new(tree.size().width(), tree.size().height());
    check_scratch(tree.root(), scale.max_element())?;
    let stretch = Transform::from_scale(scale.x, scale.y);
    resvg::render(tree, stretch.post_translate(-(window.left as f32), 0.0), &mut pixmap.as_mut());
    Ok(Image { size, pixels: pixmap.take_demultiplied() })
}

/// resvg allocates each pattern's tile and each embedded picture whole, whatever size it claims.
fn check_scratch(group: &Group, scale: f32) -> Result<()> {
    for node in group.children() {
        let enlarged = |by: Transform| scale * Vec2::from(by.get_scale()).max_element();
        let check =
            |pixels: f32| within(MAX_PART_PIXELS, pixels as usize, "pixels in one part of it");
        match node {
            Node::Group(group) => check_scratch(group, scale)?,
            Node::Image(image) if !matches!(image.kind(), ImageKind::SVG(_)) => {
                check(image.size().width() * image.size().height())?;
            }
            Node::Path(path) => {
                let paints = [path.fill().map(Fill::paint), path.stroke().map(Stroke::paint)];
                for paint in paints.into_iter().flatten() {
                    let Paint::Pattern(tile) = paint else { continue };
                    let scale = enlarged(path.abs_transform().pre_concat(tile.transform()));
                    check(tile.rect().width() * scale * tile.rect().height() * scale)?;
                }
            }
            _ => {}
        }
        let mut inner = Ok(());
        node.subroots(|root| {
            if inner.is_ok() {
                inner = check_scratch(root, enlarged(node.abs_transform()));
            }
        });
        inner?;
    }
    Ok(())
}

/// What may be links to other files. It is a search, since parsing every page would slow opening.
fn links(text: &str) -> impl Iterator<Item = &str> {
    let attributes = between(text, "href=\"", &['"']).chain(between(text, "href='", &['\'']));
    attributes.chain(urls(text)).filter(|uri| !uri.is_empty() && !uri.starts_with('#'))
}

fn urls(css: &str) -> impl Iterator<Item = &str> {
    between(css, "url(", &[')']).map(unquoted).filter(|uri| !uri.starts_with('&'))
}

fn between<'a>(text: &'a str, start: &'a str, end: &'a [char]) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).filter_map(move |rest| rest.split(end).next())
}

fn unquoted(css: &str) -> &str {
    css.trim().trim_matches(['"', '\''])
}

/// An SVG's own fonts and the installed ones. It notes a letter that none of them has.
struct Fonts {
    own: Vec<FaceInfo>,
    all: OnceLock<(Arc<Database>, FontdbResolver)>,
    lacked: OnceLock<char>,
}

impl Fonts {
    fn with(own: Vec<FaceInfo>) -> Self {
        Self { own, all: OnceLock::new(), lacked: OnceLock::new() }
    }

    fn all(&self) -> &(Arc<Database>, FontdbResolver) {
        self.all.get_or_init(|| {
            let mut all = fonts::INSTALLED.clone();
            self.own
                .iter()
                .for_each(|face| _ = Arc::make_mut(&mut all).push_face_info(face.clone()));
            (all.clone(), FontdbResolver::new(move || all))
        })
    }
}

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        self.all().1.select_font(font)
    }

    fn select_fallback(&self, letter: char, font: &Font, used: &[FontKey]) -> Option<FontKey> {
        let found = self.all().1.select_fallback(letter, font, used);
        if found.is_none() && fonts::is_visible(letter) {
            _ = self.lacked.set(letter);
        }
        found
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        self.all().1.load(key)
    }
}
