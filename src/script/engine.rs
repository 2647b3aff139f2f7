//! The one Rhai engine: its limits, its arithmetic, and what it may not do.

use std::sync::{Arc, LazyLock};

use rhai::{
    Dynamic, Engine, EvalAltResult, EvalContext, ImmutableString, Module, ModuleResolver,
    OptimizationLevel, Position,
};

use super::{api, budget, convert, fault::Outcome, host};
use crate::diagnostic::Diagnostic;

pub const MAX_TEXT_BYTES: usize = 100_000;
pub const MAX_ITEMS: usize = 20_000;
pub const MAX_CALL_DEPTH: usize = 32;

pub static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = Engine::new();
    engine
        .set_strict_variables(true)
        .set_fail_on_invalid_map_property(true)
        // The checks at load read the script as it was written.
        .set_optimization_level(OptimizationLevel::None)
        // The interner is a lock, which a load would hold against the frame's thread.
        .set_max_strings_interned(0)
        .set_max_call_levels(MAX_CALL_DEPTH)
        .set_max_expr_depths(64, 64)
        .set_max_string_size(MAX_TEXT_BYTES)
        .set_max_array_size(MAX_ITEMS)
        .set_max_map_size(MAX_ITEMS)
        .set_module_resolver(Imports)
        .disable_symbol("eval")
        .on_progress(|_| (!budget::tick()).then_some(Dynamic::UNIT))
        .on_print(|line| host::with(|host| host.print(line)))
        .on_debug(|line, _, _| host::with(|host| host.print(line)));
    register_arithmetic(&mut engine);
    register_guards(&mut engine);
    api::register(&mut engine);
    engine
});

/// Integers work wherever a number goes, and `1 / 2` is a half.
fn register_arithmetic(engine: &mut Engine) {
    fn divide(a: i64, b: i64) -> Dynamic {
        if a.checked_rem(b) == Some(0) { (a / b).into() } else { (a as f64 / b as f64).into() }
    }
    engine.set_fast_operators(false).register_fn("/", divide);
    // `floor` and `param` give floats, and loops count up to them.
    engine.register_fn("..", |from: i64, to: f64| from..to.ceil() as i64);
    engine.register_fn("..=", |from: i64, to: f64| from..=to.floor() as i64);
    engine.register_fn("/=", |a: &mut Dynamic, b: i64| -> Outcome<()> {
        *a = match a.as_int() {
            Ok(whole) => divide(whole, b),
            Err(_) => (convert::finite(a)? / b as f64).into(),
        };
        Ok(())
    });
    #[expect(deprecated, reason = "Rhai marks its unstable hooks so")]
    engine.on_missing_function(retry_with_floats);
}

/// Rhai calls this after any failed call, and reports the first error if it gives `None`.
fn retry_with_floats(
    name: &str,
    args: &mut [&mut Dynamic],
    _: bool,
    mut context: EvalContext,
) -> Outcome<Option<Dynamic>> {
    let floats: Option<Vec<Dynamic>> =
        args.iter().map(|arg| convert::number(arg).map(Dynamic::from)).collect();
    let retry = args.iter().any(|arg| arg.is_int()) && api::find(name).is_none();
    Ok(floats.filter(|_| retry).and_then(|floats| context.call_native_fn(name, floats).ok()))
}

/// Replaces the standard functions that could block, or allocate before any limit is checked.
fn register_guards(engine: &mut Engine) {
    fn sleep<T>(_: T) -> Outcome<()> {
        Err(Diagnostic::new("a script cannot sleep").help("use `wait`").into())
    }
    fn replace(text: &mut ImmutableString, find: impl ToString, with: &str) -> Outcome<()> {
        let find = find.to_string();
        if text.matches(&find).count() * with.len() > MAX_TEXT_BYTES {
            return Err(EvalAltResult::ErrorDataTooLarge(String::new(), Position::NONE).into());
        }
        *text = text.replace(&find, with).into();
        Ok(())
    }
    engine.register_fn("sleep", sleep::<i64>).register_fn("sleep", sleep::<f64>);
    engine.register_fn("replace", |text: &mut _, find: &str, with: &str| replace(text, find, with));
    engine.register_fn("replace", |text: &mut _, find: char, with: &str| replace(text, find, with));
}

/// Imports are read and run before the file that names them, so this only looks one up.
struct Imports;

impl ModuleResolver for Imports {
    fn resolve(
        &self,
        _: &Engine,
        file: Option<&str>,
        path: &str,
        at: Position,
    ) -> Outcome<Arc<Module>> {
        let key = (file.unwrap_or_default().into(), path.into());
        host::with(|host| host.score.imports.get(&key).cloned())
            .ok_or_else(|| EvalAltResult::ErrorModuleNotFound(path.into(), at).into())
    }
}
