//! Waiting, running steps together, and named sequences.

use std::{mem, sync::Arc};

use rhai::{Array, Dynamic, FnPtr};

use super::{Args, Function, act};
use crate::{
    diagnostic::Diagnostic,
    script::{
        Marker, convert,
        fault::Outcome,
        host::{self, Host, Place},
        score::Named,
    },
};

const MAX_SEQUENCES: usize = 256;

pub const FUNCTIONS: &[Function] = &[
    Function {
        signature: "wait(seconds)",
        doc: "Lets time pass before the next step.",
        run: |args| {
            let seconds = args.seconds()?;
            act(|host| host.wait(seconds))
        },
    },
    Function {
        signature: "now()",
        doc: "The time at which the next step starts. In a sequence, it counts from its start.",
        run: |_| {
            let start = |host: &Host| if host.place == Place::Handler { host.time } else { 0.0 };
            Ok(host::with(|host| start(host) + host.cursor).into())
        },
    },
    Function {
        signature: "together(steps, b?, c?, d?)",
        doc: "Starts closures, or an array of any number, at the same time, and waits for the longest.",
        run: together,
    },
    Function {
        signature: "marker(name)",
        doc: "Names this moment of the timeline.",
        run: |args| {
            let name = args.text()?;
            act(|host| {
                let marker = Marker { name, time: host.cursor };
                host.declare("`marker`")?.markers.push(marker);
                host.count_steps(1)
            })
        },
    },
    Function {
        signature: "repeat()",
        doc: "Makes the whole timeline, or the sequence that it is in, start again when it ends.",
        run: |_| act(Host::repeat),
    },
    Function {
        signature: "sequence(name, steps)",
        doc: "Records the steps of a closure, to play later. It takes no time.",
        run: sequence,
    },
    Function {
        signature: "play(sequence)",
        doc: "Starts a sequence by name, from the values and the page in force. It does not wait.",
        run: |args| {
            let name = args.text()?;
            act(|host| host.play(&name))
        },
    },
    Function {
        signature: "stop(sequence)",
        doc: "Stops a sequence. Its values stay where they are.",
        run: |args| {
            let name = args.text()?;
            act(|host| host.stop(&name))
        },
    },
    Function {
        signature: "playing(sequence)",
        doc: "Whether a sequence is playing.",
        run: |args| {
            let name = args.text()?;
            host::with(|host| {
                host.score.named(&name)?;
                let time = if host.place == Place::TopLevel { host.cursor } else { host.time };
                Ok(host.state.is_playing(&host.score, &name, time).into())
            })
        },
    },
];

fn together(args: &mut Args) -> Outcome {
    let start = host::with(|host| host.cursor);
    let mut end = start;
    while let Some(given) = args.optional(Args::any)? {
        for branch in given.try_cast_result::<Array>().unwrap_or_else(|one| vec![one]) {
            let branch: FnPtr = branch.try_cast_result().map_err(|found| {
                convert::expected("a closure", &found)
                    .help("put `||` before each step: `together(|| album.turn(), || wait(2))`")
            })?;
            _ = branch.call_raw(&args.context, None, [])?;
            end = end.max(host::with(|host| mem::replace(&mut host.cursor, start)));
        }
    }
    host::with(|host| host.cursor = end);
    Ok(Dynamic::UNIT)
}

fn sequence(args: &mut Args) -> Outcome {
    let (name, steps) = (args.text()?, args.closure()?);
    let books = host::with(|host| {
        let named = &host.declare("`sequence`")?.named;
        if named.contains_key(&name) {
            return Err(Diagnostic::new(format!("there is already a sequence `{name}`")));
        }
        if named.len() == MAX_SEQUENCES {
            return Err(Diagnostic::new(format!("a script has at most {MAX_SEQUENCES} sequences")));
        }
        // The timeline waits in the score meanwhile.
        Arc::make_mut(&mut host.score).main = mem::take(&mut host.take);
        (host.place, host.time) = (Place::Sequence, mem::take(&mut host.cursor));
        Ok(host.books.clone())
    })?;
    let outcome = steps.call_raw(&args.context, None, []);
    host::with(|host| {
        let sequence = host.finish_take();
        let score = Arc::make_mut(&mut host.score);
        score.named.insert(name, Named { sequence, plays: Vec::new() });
        host.take = mem::take(&mut score.main);
        (host.place, host.cursor, host.books) = (Place::TopLevel, host.time, books);
    });
    outcome.map(|_| Dynamic::UNIT)
}
