//! Opens the user's own editor at a place in a file.

use std::{
    env,
    ffi::OsString,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    process::Command,
    thread,
};

use crate::{
    diagnostic::{Diagnostic, Result},
    source::has_extension,
};

const SOURCES: [&str; 4] = ["toml", "wgsl", "rhai", "json"];
const VS_CODES: [&str; 4] = ["code", "code-insiders", "codium", "cursor"];
const TERMINAL_EDITORS: [&str; 8] = ["vi", "vim", "nvim", "nano", "pico", "micro", "hx", "kak"];

/// Uses `VISUAL` or `EDITOR`, or else whatever the desktop opens the file with.
pub fn open(file: &Path, (line, column): (usize, usize)) -> Result<()> {
    let chosen = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| env::var(name).ok());
    let started = std::path::absolute(file).and_then(|file| {
        let mut commands = chosen.filter_map(|editor| command(&editor, &file, line, column));
        // The desktop would run a file that is called a program.
        let is_ours = has_extension(&file, &SOURCES);
        let Some(mut command) = commands.next() else {
            return if is_ours {
                open::that_detached(&file)
            } else {
                Err(std::io::Error::other("no editor is set"))
            };
        };
        command.spawn().map(|mut child| _ = thread::spawn(move || child.wait()))
    });
    started.map_err(|error| {
        Diagnostic::new(format!("cannot open {} in an editor: {error}", file.display()))
            .help("set VISUAL to your editor's command, such as `code`")
    })
}

fn command(editor: &str, file: &Path, line: usize, column: usize) -> Option<Command> {
    let words = if Path::new(editor).is_file() {
        vec![editor]
    } else {
        editor.split_whitespace().collect()
    };
    let name = Path::new(words.first()?).file_stem()?.to_str()?.to_lowercase();
    if TERMINAL_EDITORS.contains(&name.as_str()) && !io::stdin().is_terminal() {
        return None;
    }
    let mut place = OsString::from(file);
    place.push(format!(":{line}:{column}"));
    let is_vs_code = VS_CODES.contains(&name.as_str());
    let mut program = PathBuf::from(words[0]);
    // Windows finds only an .exe by its bare name, and these are batch files.
    if cfg!(windows) && is_vs_code && program.extension().is_none() {
        program.set_extension("cmd");
    }
    let mut command = Command::new(program);
    command.args(&words[1..]);
    match name.as_str() {
        _ if is_vs_code => command.arg("--goto").arg(place),
        "subl" | "zed" | "hx" => command.arg(place),
        "idea" | "rustrover" | "clion" | "kate" => {
            command.arg("--line").arg(line.to_string()).arg(file)
        }
        "notepad" | "open" | "xdg-open" => command.arg(file),
        _ => command.arg(format!("+{line}")).arg(file),
    };
    Some(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_is_told_the_place_in_its_own_way() {
        let arguments = |editor| -> Vec<OsString> {
            command(editor, Path::new("/a b/c.wgsl"), 12, 3)
                .unwrap()
                .get_args()
                .map(Into::into)
                .collect()
        };
        assert_eq!(arguments("code --wait"), ["--wait", "--goto", "/a b/c.wgsl:12:3"]);
        assert_eq!(arguments("/usr/bin/emacsclient"), ["+12", "/a b/c.wgsl"]);
        assert!(command(" ", Path::new("a"), 1, 1).is_none());
    }
}
