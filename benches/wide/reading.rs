//! Opening documents and drawing their pages, beside `pdftoppm`.

use std::{fs, path::Path, process::Command};

use glam::UVec2;
use leafwright::{
    content::{Document, Painter},
    runtime::View,
    source::Files,
};

use crate::{
    inputs::{self, write},
    print_row,
    process::{Cost, Folder, cost, is_installed},
};

/// A page of a book that fills a 1080p screen.
const SIDE: u32 = 1024;
const PHOTOGRAPH: UVec2 = UVec2::new(6000, 4000);
/// The cheapest is reported.
const ROUNDS: usize = 3;

/// Its name, our file, the same pages for the peer, and how many are drawn.
type Row<'a> = (&'a str, &'a str, &'a str, usize);

const DOCUMENTS: [Row; 4] = [
    ("text, 200 pages", "text.pdf", "text.pdf", 20),
    ("JPEG scans, 200 pages", "color.pdf", "color.pdf", 20),
    ("bilevel scans, 200 pages", "bilevel.pdf", "bilevel.pdf", 10),
    ("24 MP photographs, 10 files", "photographs", "photographs.pdf", 3),
];

pub fn make() {
    write("text.pdf", inputs::text(200));
    let scan = inputs::scan("text.pdf".as_ref());
    write("color.pdf", inputs::color_scans(&scan, 200));
    write("bilevel.pdf", inputs::bilevel_scans(&scan, 200));
    let photograph = inputs::photograph(PHOTOGRAPH, 1);
    (0..10).for_each(|number| write(format!("photographs/{number}.jpg"), &photograph));
    write("photographs.pdf", inputs::jpeg_pages(&photograph, PHOTOGRAPH, 10));
}

fn document(input: &Path) -> Document {
    Document::open(&[input.into()], None, &Files::default()).expect("it opens")
}

pub fn draw_pages(input: &Path, count: usize) {
    let mut painter = Painter::default();
    for page in &document(input).pages()[..count] {
        painter.draw(page, UVec2::splat(SIDE)).expect("it is drawn");
    }
}

pub fn first_frame(input: &Path) {
    let view = View::of_size(UVec2::new(1920, 1080));
    crate::open(input).picture(0.0, view).expect("it draws");
}

pub fn table(is_wanted: impl Fn(&str) -> bool, pdfs: &[&str]) {
    let mut rows: Vec<Row> = DOCUMENTS.into_iter().filter(|row| is_wanted(row.0)).collect();
    let folder = Folder::new();
    if !rows.is_empty() {
        cost(&mut folder.again(["--make-documents"]));
    }
    for path in pdfs {
        let name = Path::new(path).file_name().and_then(|it| it.to_str()).expect("it is a file");
        fs::copy(path, folder.path().join(name)).expect("it is copied");
        rows.push((name, name, name, document(path.as_ref()).pages().len()));
    }
    if rows.is_empty() {
        return;
    }
    println!(
        "\nPages of {SIDE} x {SIDE} on one thread, in CPU ms; the frame is 1080p, in wall ms."
    );
    print_row("", &["first page", "each further", "peak MiB", "first frame", "its peak MiB"]);
    let has_peer = is_installed("pdftoppm");
    for (name, input, pdf, pages) in rows {
        let ours = figures(pages, |count| folder.again(["--pages", input, count]));
        let frame = cheapest(&mut folder.again(["--first-frame", input]));
        print_figures(name, &[&ours[..], &[frame.wall_ms, frame.peak_mib]].concat());
        if has_peer {
            let theirs = figures(pages, |count| {
                let (mut peer, side) = (folder.program("pdftoppm"), SIDE.to_string());
                peer.args(["-scale-to-x", &side, "-scale-to-y", &side, "-l", count, pdf]);
                peer
            });
            print_figures("  pdftoppm", &theirs);
        }
    }
    if !has_peer {
        println!("pdftoppm is not installed, and was skipped.");
    }
}

/// The time to the first page, that of each further one, and the peak memory.
fn figures(pages: usize, drawing: impl Fn(&str) -> Command) -> [f64; 3] {
    let [one, all] = [1, pages].map(|count| cheapest(&mut drawing(&count.to_string())));
    [one.cpu_ms, (all.cpu_ms - one.cpu_ms) / (pages - 1).max(1) as f64, all.peak_mib]
}

fn cheapest(command: &mut Command) -> Cost {
    let rounds = (0..ROUNDS).map(|_| cost(command));
    rounds.min_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms)).expect("there is a round")
}

fn print_figures(name: &str, figures: &[f64]) {
    print_row(name, &Vec::from_iter(figures.iter().map(|figure| format!("{figure:.1}"))));
}
