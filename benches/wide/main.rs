//! What large inputs cost, through each way in. `cargo bench --bench wide -- [WORD...]` prints a
//! table for `reading`, `sheets` and `growth`. A word picks a table, or the rows that mention it.
//! The path of a PDF is read beside `pdftoppm`, and `x100` makes `growth` try 100 times the size.
//!
//! Each figure is of a new process. That is this program again, which also serves as `leafwright`.

mod growth;
mod inputs;
mod osc;
#[path = "../../tests/fixtures/pdf.rs"]
#[allow(dead_code)]
mod pdf;
mod process;
mod reading;
mod sheets;

use std::{path::Path, process::ExitCode};

use leafwright::runtime::{Options, Request, Runtime};

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let number = |word: &str| word.parse().expect("it is a number");
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["check" | "render" | "export" | "bench", _, ..] if process::is_child() => {
            return leafwright::cli::main();
        }
        ["--make-documents"] => reading::make(),
        ["--make-sheets"] => sheets::make(),
        ["--make-job", job, size] => growth::make(number(job), number(size)),
        ["--pages", input, count] => reading::draw_pages(input.as_ref(), number(count)),
        ["--first-frame", input] => reading::first_frame(input.as_ref()),
        ["--sheets"] => sheets::show(),
        ["--osc", count] => osc::obey(number(count)),
        ref words => tables(words),
    }
    ExitCode::SUCCESS
}

fn tables(words: &[&str]) {
    let (pdfs, words): (Vec<&str>, Vec<&str>) = words.iter().partition(|it| it.ends_with(".pdf"));
    let factor_in = |word: &str| word.strip_prefix('x')?.parse().ok();
    let factor = words.iter().find_map(|word| factor_in(word)).unwrap_or(10);
    let names: Vec<_> = words.into_iter().filter(|word| factor_in(word).is_none()).collect();
    let is_wanted = |table: &str, row: &str| {
        names.is_empty() && pdfs.is_empty()
            || names.iter().any(|name| *name == table || row.contains(name))
    };
    reading::table(|row| is_wanted("reading", row), &pdfs);
    if is_wanted("sheets", "") {
        sheets::table();
    }
    growth::table(|row| is_wanted("growth", row), factor);
}

fn open(input: &Path) -> Runtime {
    Runtime::open(Request { input: input.into(), assignments: Vec::new() }, Options::default())
        .expect("the scene loads")
}

fn print_row(name: &str, cells: &[impl AsRef<str>]) {
    let cells: String = cells.iter().map(|cell| format!(" {:>12}", cell.as_ref())).collect();
    println!("{name:<40}{cells}");
}
