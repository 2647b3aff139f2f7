//! Turns whatever goes wrong in a decoder into a message that names the file.

use std::{
    cell::Cell,
    fmt::Display,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

use crate::diagnostic::{Diagnostic, Result};

thread_local! {
    static QUIET: Cell<bool> = const { Cell::new(false) };
}

/// Runs `read`, whose errors say only why, and puts `name` before them. Decoders panic on some
/// damaged files; that becomes an error too, and prints nothing.
pub fn reading<T>(name: impl Display, read: impl FnOnce() -> Result<T>) -> Result<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !QUIET.get() {
                report(panic);
            }
        }));
    });
    let was_quiet = QUIET.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    QUIET.set(was_quiet);
    outcome.unwrap_or_else(|_| Err(damaged("the decoder gave up"))).map_err(|mut error| {
        let opening = format!("cannot read {name}: ");
        if !error.message.starts_with(&opening) {
            error.message.insert_str(0, &opening);
        }
        error
    })
}

pub fn damaged(cause: impl Display) -> Diagnostic {
    Diagnostic::new(format!("it is damaged ({})", cause.to_string().trim()))
}

pub fn empty() -> Diagnostic {
    Diagnostic::new("it is empty")
}

pub fn locked(password: Option<&str>) -> Diagnostic {
    match password {
        None => Diagnostic::new("it is locked, and needs a password")
            .help("give it as `password = \"…\"`, next to `pages`"),
        Some(_) => Diagnostic::new("it is locked, and the password is wrong"),
    }
}

/// Refuses a `count` of `things` that is past `limit`.
pub fn within(limit: usize, count: usize, things: &str) -> Result<()> {
    if count > limit {
        return Err(Diagnostic::new(format!("{count} {things} are over the limit of {limit}")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_that_names_the_file() {
        let error = reading::<()>("a.pdf", || panic!("out of range")).unwrap_err();
        assert_eq!(error.message, "cannot read a.pdf: it is damaged (the decoder gave up)");
        assert!(!QUIET.get());
    }
}
