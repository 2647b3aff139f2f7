//! Turning pages.

use super::{Args, Function, Handle, act};
use crate::{
    diagnostic::{Diagnostic, Result},
    param::{Slot, Value},
    script::{Action, BookFacts, fault::Outcome, host::Host, track::Motion},
};

pub const FUNCTIONS: &[Function] = &[
    Function {
        signature: "book.turn(leaves?, seconds?)",
        doc: "Turns one leaf, or so many one after another; negative is back. Each takes \
              `seconds`, or the book's `turn_time`. A sheet turns too: its `progress` goes to 1, \
              or back to 0.",
        run: turn,
    },
    Function {
        signature: "book.riffle(leaves, seconds, easing?)",
        doc: "Turns many leaves, several in the air at once. The easing spans them all.",
        run: |args| {
            let (object, leaves, seconds) = (args.object()?, leaves(args)?, args.seconds()?);
            let easing = args.optional(Args::curve)?;
            act(|host| {
                host.cue(book(host, object)?.section, Action::Turn { leaves }, seconds, easing)
            })
        },
    },
    Function {
        signature: "book.go_to(page, seconds?, easing?)",
        doc: "Riffles to a page, by default in twice the `turn_time`. Setting `page` jumps there.",
        run: |args| {
            let (object, page) = (args.object()?, args.value()?);
            let (seconds, easing) = (args.optional(Args::seconds)?, args.optional(Args::curve)?);
            act(|host| {
                let book = book(host, object)?;
                host.go_to(book, page, seconds.unwrap_or(2.0 * turn_time(host, object)?), easing)
            })
        },
    },
    Function {
        signature: "book.open(seconds?)",
        doc: "Opens the cover of a closed book.",
        run: |args| cover(args, Action::Open),
    },
    Function {
        signature: "book.close(seconds?)",
        doc: "Closes the book, front cover up.",
        run: |args| cover(args, Action::Close { at_back: false }),
    },
    Function {
        signature: "book.close_back(seconds?)",
        doc: "Closes the book, back cover up.",
        run: |args| cover(args, Action::Close { at_back: true }),
    },
];

fn book(host: &Host, object: Handle) -> Result<BookFacts> {
    let book = host.book(object.section).filter(|_| object.instance.is_none());
    book.ok_or_else(|| Diagnostic::new(format!("`{}` is not a book", object.path(host))))
}

fn turn_time(host: &Host, object: Handle) -> Result<f64> {
    Ok(host.get(host.slot(object.section, "turn_time")?).number().unwrap_or_default().max(0.0))
}

fn leaves(args: &mut Args) -> Result<i32> {
    let fits = |leaves: f64| leaves.fract() == 0.0 && leaves.abs() <= 1e6;
    Ok(args.number_that("a whole number of leaves, up to a million", fits)? as i32)
}

fn cover(args: &mut Args, action: Action) -> Outcome {
    let (object, seconds) = (args.object()?, args.optional(Args::seconds)?);
    act(|host| {
        let book = book(host, object)?.section;
        host.cue(book, action, seconds.unwrap_or(turn_time(host, object)?), None)
    })
}

fn turn(args: &mut Args) -> Outcome {
    let (object, leaves) = (args.object()?, args.optional(leaves)?.unwrap_or(1));
    let seconds = args.optional(Args::seconds)?;
    act(|host| {
        let seconds = seconds.map_or_else(|| turn_time(host, object), Ok)?;
        if host.book(object.section).is_none() {
            return turn_sheet(host, object, leaves > 0, seconds);
        }
        let (book, action) =
            (book(host, object)?.section, Action::Turn { leaves: leaves.signum() });
        (0..leaves.abs()).try_for_each(|_| host.cue(book, action, seconds, None))
    })
}

fn turn_sheet(host: &mut Host, sheet: Handle, forward: bool, seconds: f64) -> Result<()> {
    let progress = sheet.settable(host, "progress")?;
    let curves = host.score.turn_curves(sheet.section).clone();
    for (key, curve) in curves.params {
        host.insert(Slot { key, ..progress }, Motion::Eased, seconds, Some(curve))?;
    }
    host.tween(progress, Value::Number(f64::from(forward)), seconds, Some(curves.progress))
}
