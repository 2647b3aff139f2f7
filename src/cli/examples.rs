//! What each command's `--help` ends with.

pub const STUDIO: &str = "Examples:
  leafwright                               # the handbook, a book that teaches the tool
  leafwright album.pdf                     # leaf through a PDF
  leafwright new my-book --from album.pdf  # make a project of it
  leafwright my-book                       # open that, and edit its files while it runs
  leafwright render --help                 # each command has examples of its own";

pub const PLAY: &str = "Examples:
  leafwright play album.pdf
  leafwright play scene.toml --lock                     # a kiosk
  leafwright play scene.toml --osc 9000 --osc-out 9001  # driven by another program";

pub const NEW: &str = "Examples:
  leafwright new my-book                                # with the handbook's pages
  leafwright new manga --from issue.cbz --set book.main.binding=right";

pub const CHECK: &str = "Examples:
  leafwright check scene.toml
  leafwright check scene.toml --json                    # for an editor
  leafwright check report.pdf --set book.main.password=sesame";

pub const RENDER: &str = "Examples:
  leafwright render album.pdf -o turn.png --set book.main.page=8 --set book.main.params.progress=0.5
  leafwright render album.pdf -o turn.png --contact-sheet 4x3     # a whole turn, in twelve pictures
  leafwright render scene.toml -o film.mp4 --fps 60 --shutter 180 # the script, with motion blur
  leafwright render scene.toml -o frames/%04d.png --duration 10 --resume
  leafwright render scene.toml -o preview.png --watch             # again after each save";

pub const EXPORT: &str = "Examples:
  leafwright export scene.toml -o pose.obj --time 1.5
  leafwright export scene.toml -o show.glb                        # the script, or else one turn
  leafwright export scene.toml -o curl.hlsl --object book.main    # the shader, for Unity";

pub const BENCH: &str = "Example:
  leafwright bench scene.toml --size 1280x720 --frames 100";

pub const SCHEMA: &str = "Example:
  leafwright schema > scene.schema.json

Then start a scene with the line `#:schema ./scene.schema.json`. `new` does both.";

pub const COMPLETIONS: &str = "Examples:
  leafwright completions bash > ~/.local/share/bash-completion/completions/leafwright
  leafwright completions zsh > ~/.zfunc/_leafwright     # or any folder of $fpath
  leafwright completions fish > ~/.config/fish/completions/leafwright.fish
  leafwright completions powershell >> $PROFILE";

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use clap::{CommandFactory, Parser, error::ErrorKind};

    use crate::cli::Arguments;

    fn checkout() -> &'static Path {
        env!("CARGO_MANIFEST_DIR").as_ref()
    }

    /// Parses each line that calls the program, and counts them.
    fn parse_calls(text: &str) -> usize {
        let calls = text.lines().map(str::trim).filter(|line| line.starts_with("leafwright "));
        let parse = |call: &&str| {
            let words = call.split_whitespace().take_while(|word| !word.starts_with(['#', '>']));
            if let Err(error) = Arguments::try_parse_from(words.map(|it| it.trim_matches('\''))) {
                assert_eq!(error.kind(), ErrorKind::DisplayHelp, "{call}\n{error}");
            }
        };
        calls.inspect(parse).count()
    }

    #[test]
    fn each_command_has_examples_that_parse_and_flags_that_are_explained() {
        let manual = fs::read_to_string(checkout().join("docs/commands.md")).unwrap();
        let program = Arguments::command();
        for command in program.get_subcommands().chain([&program]) {
            assert!(parse_calls(&command.get_after_help().unwrap().to_string()) > 0);
            assert!(manual.contains(&format!("`{}`", command.get_name())), "{command}");
            for flag in command.get_arguments().filter(|it| !it.is_positional()) {
                let name = flag.get_long().unwrap();
                assert!(flag.get_help().is_some(), "--{name} has no help");
                assert!(manual.contains(&format!("--{name}")), "the manual lacks --{name}");
            }
        }
    }

    #[test]
    fn the_manuals_commands_parse() {
        let pages = fs::read_dir(checkout().join("docs")).unwrap().map(|it| it.unwrap().path());
        let pages = pages.filter(|page| page.extension().is_some_and(|it| it == "md"));
        let mut count = 0;
        for page in pages.chain([checkout().join("README.md")]) {
            let text = fs::read_to_string(page).unwrap();
            let blocks = text.split("```sh").skip(1).flat_map(|rest| rest.split("```").next());
            count += blocks.map(parse_calls).sum::<usize>();
        }
        assert!(count >= 10, "{count}");
    }
}
