//! Brackets that balance, and syntax shallow enough for compilers that recurse over it.

use super::token::{Tokens, closer, is_operator};
use crate::diagnostic::{Diagnostic, Result};

const MAX_BRACKETS: usize = 48;
/// Each link of `a + b + c` or of `else if` is one more level of the syntax tree.
const MAX_HEIGHT: usize = 256;

/// What is inside one pair of brackets so far.
#[derive(Default)]
struct Level {
    opener: usize,
    /// Of the expression or statement in progress.
    links: usize,
    tallest_part: usize,
    /// Of the tallest one yet.
    height: usize,
}

pub fn check(tokens: &Tokens) -> Result<()> {
    let mut outer: Vec<Level> = Vec::new();
    let mut level = Level::default();
    for index in 0..tokens.count() {
        let token = tokens.at(index);
        match token {
            "(" | "[" | "{" => {
                level.links += 1;
                outer.push(std::mem::replace(
                    &mut level,
                    Level { opener: index, ..Level::default() },
                ));
            }
            ")" | "]" | "}" => {
                let stray = || tokens.error(index, format!("this `{token}` closes nothing"), "");
                let parent = outer.pop().ok_or_else(stray)?;
                if closer(tokens.at(level.opener)) != Some(token) {
                    return Err(unclosed(tokens, level.opener, index));
                }
                level = Level { tallest_part: parent.tallest_part.max(level.height), ..parent };
            }
            "fn" | "struct" if !outer.is_empty() => {
                return Err(unclosed(tokens, level.opener, index));
            }
            _ => level.links += usize::from(token == "." || is_operator(token)),
        }
        level.height = level.height.max(level.links + level.tallest_part);
        if outer.len() > MAX_BRACKETS || level.height > MAX_HEIGHT {
            let limits =
                format!("the limits are {MAX_BRACKETS} brackets and {MAX_HEIGHT} operations");
            let error = tokens.error(index, "this is nested too deeply", &limits);
            return Err(error.help("name some of its parts with `let`, or move them to functions"));
        }
        if matches!(token, "," | ";") || (token == "}" && tokens.at(index + 1) != "else") {
            (level.links, level.tallest_part) = (0, 0);
        }
    }
    if outer.is_empty() { Ok(()) } else { Err(unclosed(tokens, level.opener, tokens.count())) }
}

fn unclosed(tokens: &Tokens, opener: usize, noticed: usize) -> Diagnostic {
    let expected = closer(tokens.at(opener)).unwrap_or_default();
    tokens
        .error(opener, format!("this `{}` is never closed", tokens.at(opener)), "")
        .label(tokens.span_of(noticed), format!("expected `{expected}` before this"))
}
