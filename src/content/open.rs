//! Paths to the pages they hold.

use std::{
    cmp::Ordering,
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Picture,
    archive::Archive,
    bytes::Bytes,
    failure::{reading, within},
    pdf::Pdf,
    picture::Format,
    svg,
};
use crate::{
    diagnostic::{Diagnostic, Result},
    source::{self, Files, has_extension},
};

const MAX_PAGES: usize = 100_000;

/// The last few cannot be decoded: they keep their place in a book, and their page says why.
const IMAGE_EXTENSIONS: [&str; 16] = [
    "png", "jpg", "jpeg", "jpe", "jfif", "webp", "gif", "bmp", "tif", "tiff", "svg", "svgz",
    "avif", "heic", "heif", "jxl",
];

pub fn pages(paths: &[PathBuf], password: Option<&str>, files: &Files) -> Result<Vec<Picture>> {
    if paths.is_empty() {
        return Err(Diagnostic::new("the list of pages is empty"));
    }
    let mut opened = HashMap::new();
    let mut pages = Vec::new();
    for written in paths {
        let (path, number) = split_page_number(written);
        reading(path.display(), || {
            let all = match opened.entry(path) {
                Entry::Occupied(all) => all.into_mut(),
                Entry::Vacant(slot) => slot.insert(pages_of(path, password, files)?),
            };
            match number {
                Some(number) => pages.push(numbered(all, number)?),
                None => pages.extend_from_slice(all),
            }
            within(MAX_PAGES, pages.len(), "pages")
        })?;
    }
    Ok(pages)
}

fn split_page_number(written: &Path) -> (&Path, Option<usize>) {
    let split = written.to_str().and_then(|text| text.rsplit_once('#'));
    match split.map(|(path, number)| (Path::new(path), number.parse())) {
        Some((path, Ok(number))) if !written.exists() => (path, Some(number)),
        _ => (written, None),
    }
}

fn numbered(pages: &[Picture], number: usize) -> Result<Picture> {
    number.checked_sub(1).and_then(|index| pages.get(index)).cloned().ok_or_else(|| {
        Diagnostic::new(format!("it has no page {number}"))
            .help(format!("its pages are 1 to {}", pages.len()))
    })
}

/// A file goes by its first bytes, whatever its extension says.
fn pages_of(path: &Path, password: Option<&str>, files: &Files) -> Result<Vec<Picture>> {
    if source::is_folder(path) {
        return folder(path, files);
    }
    let version = files.depend_on(path);
    let name = path.display().to_string();
    let bytes = Bytes::File(path.to_owned());
    let start = bytes.first(1024)?.into_owned();
    let mentions = |word: &[u8]| start.windows(word.len()).any(|found| found == word);
    if start.starts_with(b"PK") {
        archive(path, password, files)
    } else if start.starts_with(b"Rar!") || start.starts_with(b"7z") {
        Err(Diagnostic::new("it is a RAR or 7z archive")
            .help("unpack it into a folder, or pack it again as a zip"))
    } else if image::guess_format(&start).is_ok() {
        Ok(vec![Picture::new(name, version, Format::Raster(bytes))])
    } else if mentions(b"%PDF-") {
        let pdf = Pdf::open(source::read(path)?, password)?;
        let count = pdf.page_count();
        let first = Picture::new(name, version, Format::Pdf(Box::new(pdf)));
        Ok((0..count).map(|page| first.on_page(page)).collect())
    } else if mentions(b"<svg") || is_svg(path) {
        Ok(vec![svg::picture(name, bytes, files)])
    } else {
        Err(Diagnostic::new("it is damaged, or is not a PDF, CBZ, SVG or image")
            .help("images may be PNG, JPEG, WebP, GIF, BMP or TIFF"))
    }
}

fn folder(folder: &Path, files: &Files) -> Result<Vec<Picture>> {
    let named = |path: PathBuf| Some((path.file_name()?.into(), Bytes::File(path)));
    images(folder, files.list(folder)?.into_iter().filter_map(named), files)
}

fn archive(path: &Path, password: Option<&str>, files: &Files) -> Result<Vec<Picture>> {
    let archive = Arc::new(Archive::open(path, password, files)?);
    let entries = archive.entries();
    // A wrong password is the fault of the book, not of each page.
    if let Some((_, index)) = entries.iter().find(|(_, index)| archive.is_locked(*index)) {
        archive.read(*index, 1)?;
    }
    let in_archive = |(name, index)| (name, Bytes::Entry(archive.clone(), index));
    images(path, entries.into_iter().map(in_archive), files)
}

/// The images among the files of a folder or an archive, in natural order.
fn images(
    container: &Path,
    entries: impl Iterator<Item = (PathBuf, Bytes)>,
    files: &Files,
) -> Result<Vec<Picture>> {
    let stem = |name: &Path| name.with_extension("").to_string_lossy().to_lowercase();
    let images = entries.filter(|(name, _)| is_visible_image(name));
    let mut images: Vec<_> = images.map(|(name, bytes)| (stem(&name), name, bytes)).collect();
    if images.is_empty() {
        return Err(Diagnostic::new("there are no images in it"));
    }
    within(MAX_PAGES, images.len(), "pages")?;
    images.sort_by(|a, b| natural_order(&a.0, &b.0).then_with(|| a.1.cmp(&b.1)));
    let pictures = images.into_iter().map(|(_, name, bytes)| {
        let picture = if is_svg(&name) { svg::picture } else { Picture::raster };
        picture(container.join(name).display().to_string(), bytes, files)
    });
    Ok(pictures.collect())
}

/// Puts `2` before `10`, `a` before `B` and `page` before `page 2`, one folder after another.
fn natural_order(a: &str, b: &str) -> Ordering {
    let parts = a.split('/').zip(b.split('/'));
    let mut orders = parts.map(|(a, b)| alphanumeric_sort::compare_str(a, b));
    orders.find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
}

fn is_visible_image(name: &Path) -> bool {
    let is_hidden = |part: &str| part.starts_with('.') && part != "." || part == "__MACOSX";
    has_extension(name, &IMAGE_EXTENSIONS)
        && !name.iter().any(|part| is_hidden(&part.to_string_lossy()))
}

fn is_svg(name: &Path) -> bool {
    has_extension(name, &["svg", "svgz"])
}
