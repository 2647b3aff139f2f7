//! The syntax of `import`, as in WESL.

use super::token::Tokens;
use crate::diagnostic::Result;

const MAX_PATH_LENGTH: usize = 32;

/// One name that a file imports, by places in its tokens.
pub struct Import {
    pub path: Vec<usize>,
    /// The last of the path, or the name after `as`.
    pub name: usize,
}

impl Import {
    /// The imports from `start`, just after the keyword, to the `;`.
    pub fn parse(tokens: &Tokens, start: usize) -> Result<Vec<Self>> {
        let mut imports = Vec::new();
        let end = tree(tokens, start, Vec::new(), &mut imports)?;
        expect(tokens, end, tokens.at(end) == ";", "`::`, `as` or `;`")?;
        Ok(imports)
    }
}

/// Reads `a::b as c` or `a::{...}`, and returns where it ends.
fn tree(
    tokens: &Tokens,
    mut at: usize,
    mut path: Vec<usize>,
    into: &mut Vec<Import>,
) -> Result<usize> {
    while tokens.at(at) != "{" {
        expect(tokens, at, tokens.is_name(at), "a name")?;
        expect(tokens, at, path.len() < MAX_PATH_LENGTH, "a shorter path")?;
        path.push(at);
        if tokens.at(at + 1) != "::" {
            let name = if tokens.at(at + 1) == "as" { at + 2 } else { at };
            expect(tokens, name, tokens.is_name(name), "a name")?;
            into.push(Import { path, name });
            return Ok(name + 1);
        }
        at += 2;
    }
    at += 1;
    while tokens.at(at) != "}" {
        at = tree(tokens, at, path.clone(), into)?;
        expect(tokens, at, matches!(tokens.at(at), "," | "}"), "`,` or `}`")?;
        at += usize::from(tokens.at(at) == ",");
    }
    Ok(at + 1)
}

fn expect(tokens: &Tokens, at: usize, is_there: bool, wanted: &str) -> Result<()> {
    if is_there {
        return Ok(());
    }
    let error = tokens.error(at, format!("expected {wanted}, found `{}`", tokens.at(at)), "");
    Err(error.help("`import package::waves::{ripple, swell};` takes two names from waves.wgsl"))
}
