//! What compiles, but is unlikely to be what the user meant.

use super::{
    annotation,
    link::Linked,
    program::{Item, Program},
    stage::Stage,
};
use crate::diagnostic::{Diagnostic, Warning, nearest};

/// `all` is the shader's own file, and what that uses of others.
pub fn warnings(program: &Program, all: &[Linked], stage: Stage) -> Vec<Warning> {
    let own = program.own_items();
    let described = own.iter().filter(|item| item.keyword() == "struct" || item.is_picture());
    let is_called = |item: &Item| all.iter().any(|it| it.references().any(|used| used == item));
    let lacks_surface =
        stage == Stage::Deform && program.root.meaning(Stage::Surface.name()).is_none();
    let misspelt = own.iter().filter(|it| lacks_surface && is_like_surface(it) && !is_called(it));
    let never_run = |item: &Item| {
        item.error(format!("`{}` is never run", item.name()), "did you mean `surface`?")
    };
    described.flat_map(unheeded_annotations).chain(misspelt.map(never_run)).map(Warning).collect()
}

/// Those in a plain comment, above a member that has no `///` comment with annotations of its own.
fn unheeded_annotations(item: &Item) -> impl Iterator<Item = Diagnostic> {
    let (tokens, all) = (item.tokens(), item.declaration().tokens.clone());
    let is_annotated =
        |index: &usize| tokens.docs_before(*index).any(|doc| annotation::first_in(&doc).is_some());
    let comments = all.filter(move |it| !is_annotated(it)).flat_map(|it| tokens.remarks_before(it));
    // One that has been put out of use starts with `// ///`.
    let plain = comments.filter(|comment| !comment.words()[2..].contains("//"));
    plain.filter_map(|comment| annotation::first_in(&comment)).map(|annotation| {
        Diagnostic::new(format!("`{}` has no effect here", annotation.words()))
            .label(annotation, "annotations go in a `///` comment, above the parameter")
    })
}

fn is_like_surface(item: &Item) -> bool {
    item.keyword() == "fn" && nearest(item.name(), [Stage::Surface.name()]).is_some()
}
