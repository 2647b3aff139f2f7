//! Seeded randomness, and the arithmetic that Rhai lacks.

use rhai::{Array, Dynamic, Engine};

use super::{Args, Function, act};
use crate::{
    diagnostic::Diagnostic,
    param::Kind,
    script::{
        convert,
        fault::Outcome,
        host::{self, Place},
        noise,
    },
};

pub const FUNCTIONS: &[Function] = &[
    Function {
        signature: "random(low?, high?)",
        doc: "A number from 0 up to 1 or, given both, from `low` up to `high`. The same on every run.",
        run: |args| {
            let range =
                args.optional(|args| args.number().and_then(|low| Ok((low, args.number()?))))?;
            let (low, high) = range.unwrap_or((0.0, 1.0));
            let unit = host::with(|host| {
                host.state.draws += 1;
                let stream = u64::from(host.place == Place::Handler) << 63;
                noise::random(host.score.seed, stream | host.state.draws)
            });
            Ok((low + (high - low) * unit).into())
        },
    },
    Function {
        signature: "noise(x, y?)",
        doc: "Smooth noise from -1 to 1, with about one rise or fall a unit.",
        run: |args| {
            let (x, y) = (args.number()?, args.optional(Args::number)?.unwrap_or(0.0));
            Ok(noise::noise(host::with(|host| host.score.seed), x, y).into())
        },
    },
    Function {
        signature: "seed(number)",
        doc: "Chooses another run of `random` and `noise`.",
        run: |args| {
            let seed = args.number()?.to_bits();
            act(|host| host.declare("`seed`").map(|score| score.seed = seed))
        },
    },
    Function {
        signature: "mix(from, to, t)",
        doc: "The number or vector `t` of the way from one to the other.",
        run: |args| {
            let (from, to, t) = (args.value()?, args.value()?, args.number()?);
            let size = from.items().len().max(to.items().len());
            let kind = if size > 1 { Kind::Vector(size) } else { Kind::Float };
            Ok(convert::from_value(&kind.accept(from)?.mix(&kind.accept(to)?, t)))
        },
    },
    Function {
        signature: "clamp(x, low, high)",
        doc: "`x`, kept between two limits.",
        run: |args| Ok(args.number()?.max(args.number()?).min(args.number()?).into()),
    },
    Function {
        signature: "smoothstep(low, high, x)",
        doc: "Rises smoothly from 0 to 1 as `x` goes from `low` to `high`.",
        run: |args| {
            let (low, high, x) = (args.number()?, args.number()?, args.number()?);
            let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
            Ok((t * t * (3.0 - 2.0 * t)).into())
        },
    },
];

/// Vectors are arrays, and `uv.x` reads better than `uv[0]`.
pub fn register(engine: &mut Engine) {
    for (index, name) in ["x", "y", "z"].into_iter().enumerate() {
        let missing = move || Diagnostic::new(format!("this array is too short to have `{name}`"));
        engine.register_get(name, move |vector: &mut Array| -> Outcome {
            Ok(vector.get(index).cloned().ok_or_else(missing)?)
        });
        engine.register_set(name, move |vector: &mut Array, value: Dynamic| -> Outcome<()> {
            *vector.get_mut(index).ok_or_else(missing)? = value;
            Ok(())
        });
    }
}
