use std::io::{Cursor, Write};

use leafwright::{content::Document, source::Files};
use zip::{ZipWriter, unstable::write::FileOptionsExt, write::SimpleFileOptions};

use crate::{
    BLUE, Folder, RED, pdf,
    pixels::{color_at, draw, open},
    png,
};

fn names(document: &Document, container: &str) -> Vec<String> {
    let within = |name: String| name.rsplit_once(container).unwrap().1[1..].replace('\\', "/");
    document.pages().iter().map(|page| within(page.name())).collect()
}

fn zip(names: &[&str], options: zip::write::FileOptions<'_, '_, ()>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        zip.start_file(name, options).unwrap();
        zip.write_all(&png(RED)).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_folder_is_its_images_in_natural_order() {
    let folder = Folder::new();
    let pages = ["1.png", "2.JPG", "003.png", "10.png", "a.png", "a 2.png", "B1.png", "b10.png"];
    for name in pages.iter().chain(&[".hidden.png", "._1.png", "Thumbs.db", "notes.txt"]) {
        folder.write(name, png(RED));
    }
    let document = open(folder.0.path()).unwrap();
    assert_eq!(names(&document, folder.0.path().to_str().unwrap()), pages);
    assert_eq!(color_at(&draw(&document.pages()[1]).unwrap(), 0.5, 0.5), RED);
}

#[test]
fn an_archive_is_its_images_chapter_by_chapter() {
    let entries =
        ["c10/1.png", "c2/10.png", "c2 extra/1.png", "c2\\9.png", "__MACOSX/c2/1.png", "Info.xml"];
    let folder = Folder::new();
    let document =
        open(folder.write("a.cbr", zip(&entries, SimpleFileOptions::default()))).unwrap();
    assert_eq!(names(&document, "a.cbr"), ["c2/9.png", "c2/10.png", "c2 extra/1.png", "c10/1.png"]);
    assert_eq!(color_at(&draw(&document.pages()[3]).unwrap(), 0.5, 0.5), RED);
}

#[test]
fn a_locked_archive_needs_its_password() {
    let folder = Folder::new();
    let options = SimpleFileOptions::default().with_deprecated_encryption(b"sesame").unwrap();
    let paths = [folder.write("a.cbz", zip(&["1.png"], options))];
    let with = |password| Document::open(&paths, password, &Files::default());
    assert!(with(None).unwrap_err().message.contains("needs a password"));
    assert!(with(Some("barley")).unwrap_err().message.contains("password is wrong"));
    assert_eq!(color_at(&draw(&with(Some("sesame")).unwrap().pages()[0]).unwrap(), 0.5, 0.5), RED);
}

#[test]
fn only_a_saved_file_becomes_another_picture() {
    let folder = Folder::new();
    folder.write("1.png", png(RED));
    folder.write("2.png", png(RED));
    let files = Files::default();
    let before = Document::open(&[folder.0.path().into()], None, &files).unwrap();
    assert!(!files.dependencies().changed());
    folder.write("2.png", [png(BLUE), vec![0; 9]].concat());
    let after = open(folder.0.path()).unwrap();
    assert!(files.dependencies().changed());
    assert_eq!(before.pages()[0], after.pages()[0]);
    assert_ne!(before.pages()[1], after.pages()[1]);
}

#[test]
fn a_bad_image_fails_alone() {
    let folder = Folder::new();
    folder.write("1.png", "");
    folder.write("2.png", &png(RED)[..20]);
    folder.write("3.png", png(RED));
    let document = open(folder.0.path()).unwrap();
    let [empty, cut, good] = document.pages() else { panic!("{document:?}") };
    assert!(empty.size().unwrap_err().message.ends_with("1.png: it is empty"));
    assert!(draw(cut).unwrap_err().message.contains("2.png: it is damaged"));
    assert!(draw(good).is_ok());
}

#[test]
fn a_number_picks_a_page_unless_a_file_has_that_name() {
    let folder = Folder::new();
    let book = folder.write("a.pdf", pdf::book(5));
    let numbered = |number| open(format!("{}#{number}", book.display()));
    assert_eq!(numbered(3).unwrap().pages(), &open(&book).unwrap().pages()[2..3]);
    for number in [0, 6] {
        let error = numbered(number).unwrap_err().to_string();
        assert!(
            error.contains(&format!("no page {number}")) && error.contains("1 to 5"),
            "{error}"
        );
    }
    folder.write("a.pdf#3", png(RED));
    assert!(!numbered(3).unwrap().pages()[0].is_vector());
}

#[test]
fn built_in_files_and_folders_open_like_any_other() {
    for name in ["builtin:/scenes/art/handbook.pdf#2", "builtin:/scenes/art"] {
        assert!(draw(&open(name).unwrap().pages()[0]).is_ok(), "{name}");
    }
}

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let folder = Folder::new();
    let cases = [
        (folder.0.path().join("missing.pdf"), "no such file"),
        (folder.write("empty.pdf", ""), "it is empty"),
        (folder.write("cut.pdf", &pdf::book(3)[..40]), "it is damaged"),
        (folder.write("words.pdf", "Not found"), "is not a PDF"),
        (folder.write("cut.cbz", "PK\x03\x04"), "it is damaged"),
        (folder.write("comic.cbz", "Rar!\x1a\x07"), "RAR"),
        (folder.write("text.cbz", zip(&["a.txt"], SimpleFileOptions::default())), "no images"),
        (folder.0.path().to_owned(), "no images"),
    ];
    for (path, cause) in cases {
        let message = open(&path).unwrap_err().message;
        assert_eq!(message.matches(path.to_str().unwrap()).count(), 1, "{message}");
        assert!(message.contains(cause), "{message}");
    }
}
