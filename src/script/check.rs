//! Finds misspelt names at load, also in functions that have not run yet.

use std::{collections::BTreeSet, slice, sync::LazyLock};

use rhai::{AST, ASTNode, Expr, FnCallExpr, Module, Position, Stmt};

use super::{
    api::{self, Handle},
    easing,
    engine::ENGINE,
    host::Host,
    naming::{last_word, named},
    rules::{DRAG_FIELDS, RULES},
    sources::{Source, Sources, literal},
};
use crate::diagnostic::{Diagnostic, Result, Span, nearest};

/// Those that Rhai runs itself are not registered.
const KEYWORDS: [&str; 9] =
    ["Fn", "call", "curry", "debug", "is_def_fn", "is_def_var", "is_shared", "print", "type_of"];

static NATIVE: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let names = ENGINE.collect_fn_metadata(None, |it| Some(it.metadata.name.to_string()), true);
    names.into_iter().chain(KEYWORDS.map(String::from)).collect()
});

/// Visits every node until one fails.
fn visit(ast: &AST, mut each: impl FnMut(ASTNode) -> Result<()>) -> Result<()> {
    let mut result = Ok(());
    ast.walk(&mut |path| {
        result = path.last().map_or(Ok(()), |node| each(*node));
        result.is_ok()
    });
    result
}

/// Visits every call by a plain name, and says whether it is written as a method.
fn visit_calls(
    ast: &AST,
    mut each: impl FnMut(&FnCallExpr, bool, Position) -> Result<()>,
) -> Result<()> {
    visit(ast, |node| match node {
        ASTNode::Stmt(Stmt::FnCall(call, at)) | ASTNode::Expr(Expr::FnCall(call, at))
            if !call.is_qualified() && !call.is_operator_call() =>
        {
            each(call, false, *at)
        }
        ASTNode::Expr(Expr::MethodCall(call, at)) => each(call, true, *at),
        _ => Ok(()),
    })
}

/// The name in the definition of a function.
pub fn definition(source: &Source, name: &str, params: usize) -> Option<Span> {
    let functions: &Module = source.ast.as_ref();
    let body = source.span(functions.get_script_fn(name, params)?.body.start_position());
    let before = &source.text.body[..body.bytes.start];
    let keyword = before.rfind("fn ").unwrap_or(0);
    let start = before[keyword..].find(name).map_or(keyword, |offset| keyword + offset);
    Some(source.text.span(start..start + name.len()))
}

/// The names that `param` is called with.
pub fn parameter_names(sources: &Sources) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for source in &sources.0 {
        visit_calls(&source.ast, |call, _, at| {
            if call.name == "param" {
                let unnamed = || Diagnostic::new("`param` takes its name as plain text in quotes");
                let name = call.args.first().and_then(literal);
                names.push(name.ok_or_else(|| unnamed().at(&source.span(at)))?.into());
            }
            Ok(())
        })?;
    }
    Ok(names)
}

/// The last word of every address or key that a function could be setting.
pub fn mentioned(sources: &Sources) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for source in &sources.0 {
        source.ast.clone_functions_only().walk(&mut |path| {
            words.extend(named(path).map(|(name, _)| last_word(name).to_owned()));
            true
        });
    }
    words
}

/// Checks the names of functions, of rules and of the fields of a drag.
pub fn names(sources: &Sources, roots: &[usize]) -> Result<()> {
    for (index, source) in sources.0.iter().enumerate() {
        let used = called_functions(source)?;
        captures(source)?;
        if roots.contains(&index) {
            rule_names(source, &used)?;
            drag_fields(source)?;
        }
    }
    Ok(())
}

fn called_functions(source: &Source) -> Result<BTreeSet<String>> {
    let own: BTreeSet<&str> = source.ast.iter_functions().map(|function| function.name).collect();
    // A map's entry can be a closure, which is called like a method.
    let mut entries = BTreeSet::new();
    let mut used = BTreeSet::new();
    visit(&source.ast, |node| {
        match node {
            ASTNode::Expr(Expr::Map(map, _)) => {
                entries.extend(map.1.keys().map(|it| it.to_string()))
            }
            ASTNode::Expr(Expr::Property(property, _)) => {
                _ = entries.insert(property.2.to_string())
            }
            ASTNode::Expr(Expr::Variable(variable, ..)) => _ = used.insert(variable.1.to_string()),
            _ => {}
        }
        Ok(())
    })?;
    visit_calls(&source.ast, |call, is_method, at| {
        let name = call.name.as_str();
        used.insert(name.into());
        if own.contains(name) || is_method && entries.contains(name) {
            return Ok(());
        }
        if NATIVE.contains(name) {
            let count = call.args.len() + usize::from(is_method);
            return api::check_count(name, count).map_err(|error| error.at(&source.span(at)));
        }
        let error = Diagnostic::new(format!("there is no function `{name}`"));
        let known =
            own.iter().copied().chain(api::names()).chain(NATIVE.iter().map(String::as_str));
        Err(error.suggest(name, nearest(name, known)).at(&source.span(at)))
    })?;
    Ok(used)
}

/// Rhai locks an object while its method runs, and has no place for the error that follows.
fn captures(source: &Source) -> Result<()> {
    visit(&source.ast, |node| {
        let (dot, args) = match node {
            ASTNode::Expr(Expr::Dot(dot, ..)) => match &dot.rhs {
                Expr::MethodCall(call, _) => (dot, &call.args[..]),
                _ => return Ok(()),
            },
            ASTNode::Stmt(Stmt::Assignment(assignment)) => match &assignment.1.lhs {
                Expr::Dot(dot, ..) if matches!(&dot.rhs, Expr::Property(it, _) if it.2 == "curve") => {
                    (dot, slice::from_ref(&assignment.1.rhs))
                }
                _ => return Ok(()),
            },
            _ => return Ok(()),
        };
        let Expr::Variable(object, ..) = &dot.lhs else { return Ok(()) };
        let captured = args.iter().filter_map(|arg| match arg {
            Expr::Stmt(closure) => match closure.statements().first()? {
                Stmt::Share(names) => names.iter().find(|name| name.0.name == object.1),
                _ => None,
            },
            _ => None,
        });
        captured.map(|name| source.span(name.0.pos)).next().map_or(Ok(()), |span| {
            Err(Diagnostic::new(format!("a closure that is given to `{}` cannot use it", object.1))
                .label(span, "read what it needs first, as in `let count = wall.count;`"))
        })
    })
}

fn rule_names(source: &Source, used: &BTreeSet<String>) -> Result<()> {
    let rules = || RULES.iter().map(|rule| rule.name);
    for function in source.ast.iter_functions() {
        let (name, count) = (function.name, function.params.len());
        let error = match RULES.iter().find(|rule| rule.name == name) {
            Some(rule) if rule.params.len() == count && function.access.is_public() => continue,
            Some(rule) => Diagnostic::new(format!("`{name}` is a rule, and has a set form"))
                .help(format!("write `fn {name}({})`", rule.params.join(", "))),
            None if used.contains(name) => continue,
            None if nearest(name, rules()).is_some() || name.starts_with("on_") => {
                Diagnostic::new(format!("there is no rule `{name}`")).suggest(name, rules())
            }
            None => {
                let meant = |rule: &&str| rule.strip_prefix("on_") == Some(name);
                let Some(rule) = rules().find(meant) else { continue };
                Diagnostic::new(format!("there is no rule `{name}`"))
                    .help(format!("did you mean `{rule}`?"))
            }
        };
        return Err(error.at(&definition(source, name, count).unwrap_or(source.text.span(0..0))));
    }
    Ok(())
}

fn drag_fields(source: &Source) -> Result<()> {
    let takes_drag = |name: &str| RULES.iter().any(|it| it.name == name && it.params == ["drag"]);
    for function in source.ast.iter_functions().filter(|function| takes_drag(function.name)) {
        let body =
            source.ast.clone_functions_only_filtered(|_, _, _, name, _| name == function.name);
        visit(&body, |node| {
            let ASTNode::Expr(Expr::Dot(dot, ..)) = node else { return Ok(()) };
            let first = match &dot.rhs {
                Expr::Dot(rest, ..) | Expr::Index(rest, ..) => &rest.lhs,
                only => only,
            };
            let (Expr::Variable(object, ..), Expr::Property(field, at)) = (&dot.lhs, first) else {
                return Ok(());
            };
            let fields = DRAG_FIELDS.iter().map(|field| field.name);
            if object.1 != function.params[0] || fields.clone().any(|name| field.2 == name) {
                return Ok(());
            }
            let error = Diagnostic::new(format!("a drag has no `{}`", field.2));
            Err(error.suggest(&field.2, fields).at(&source.span(*at)))
        })?;
    }
    Ok(())
}

/// Checks the addresses, objects, sequences and easings that are written out in quotes.
pub fn addresses(sources: &Sources, host: &Host) -> Result<()> {
    for source in &sources.0 {
        let own: BTreeSet<&str> =
            source.ast.iter_functions().map(|function| function.name).collect();
        visit_calls(&source.ast, |call, is_method, _| {
            let name = call.name.as_str();
            let Some(function) = api::find(name).filter(|_| !is_method && !own.contains(name))
            else {
                return Ok(());
            };
            if call.args.first().and_then(literal).is_none() {
                return Ok(());
            }
            for (param, arg) in function.params().zip(&call.args) {
                let Some(text) = literal(arg) else { continue };
                let checked = match (name, param) {
                    ("get", _) => host.catalog().resolve(text).map(drop),
                    (_, "address") => api::settable(host, text).map(drop),
                    (_, "sequence") => host.score.named(text).map(drop),
                    (_, "easing" | "curve") => easing::named(text).map(drop),
                    ("book" | "sheet" | "mesh" | "forest", _) => {
                        Handle::find(host, &format!("{name}.{text}")).map(drop)
                    }
                    _ => Ok(()),
                };
                checked.map_err(|error| error.at(&source.span(arg.position())))?;
            }
            Ok(())
        })?;
    }
    Ok(())
}
