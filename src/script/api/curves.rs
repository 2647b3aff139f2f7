//! Making curves, and giving them to turns.

use rhai::{Dynamic, FnPtr, NativeCallContext};

use super::{Args, Function, Handle, act, values};
use crate::{
    curve::{Controls, Curve},
    diagnostic::Result,
    param::{Kind, Origin},
    script::{
        budget, convert, easing,
        fault::Outcome,
        host::{self, Host},
    },
};

/// What a table made in Rust costs, in the script's operations.
const TABLE_COST: usize = 500;

pub const FUNCTIONS: &[Function] = &[
    Function {
        signature: "bezier(x1, y1, x2, y2)",
        doc: "A cubic Bezier curve, as in CSS.",
        run: |args| {
            let mut point = || -> Result<_> {
                Ok((
                    args.number_that("an x from 0 to 1", |x| (0.0..=1.0).contains(&x))?,
                    args.number()?,
                ))
            };
            let ((x1, y1), (x2, y2)) = (point()?, point()?);
            table(easing::controlled(Controls::Bezier([x1, y1, x2, y2])))
        },
    },
    Function {
        signature: "spring(bounce?)",
        doc: "A spring that comes to rest at 1. `bounce` is 0 (none) to 0.9, by default 0.4.",
        run: |args| {
            let fits = |bounce| (0.0..=0.9).contains(&bounce);
            let bounce = args.optional(|args| args.number_that("a bounce from 0 to 0.9", fits))?;
            table(easing::spring(bounce.unwrap_or(0.4)))
        },
    },
    Function {
        signature: "keyframes(keys)",
        doc: "A smooth curve through keys, each `[t, value]` with t from 0 to 1. It never \
              overshoots them.",
        run: keyframes,
    },
    Function {
        signature: "ease(curve, t)",
        doc: "The value of any curve at `t`, from 0 to 1.",
        run: |args| Ok(args.curve()?.at(args.number()?).into()),
    },
    Function {
        signature: "turn_curve(curve)",
        doc: "Progress against time, for the turns of every book and sheet. `album.curve = …` sets \
              it for one.",
        run: |args| {
            let curve = args.curve()?;
            act(|host| {
                let score = host.declare("`turn_curve`")?;
                let others = score.curves.iter_mut().filter(|(section, _)| {
                    !score.scripted_progress.contains(section)
                        && !score.given_progress.contains_key(section)
                });
                for curves in others.map(|it| it.1).chain([&mut score.default_curves]) {
                    curves.progress = curve.clone();
                }
                Ok(())
            })
        },
    },
    Function {
        signature: "book.curve(parameter, curve)",
        doc: "Gives a parameter of a book's or a sheet's shader its value through each turn.",
        run: |args| {
            let (object, name, curve) = (args.object()?, args.text()?, args.curve()?);
            act(|host| set_for_turns(host, object, &name, curve))
        },
    },
];

fn table(curve: Curve) -> Outcome {
    budget::spend(TABLE_COST);
    Ok(Dynamic::from(curve))
}

fn keyframes(args: &mut Args) -> Outcome {
    let keys = args.keys()?.into_iter().map(|(t, value)| {
        if t > 1.0 {
            return Err(convert::expected("a key's t from 0 to 1", &t.into()));
        }
        Ok((t, Kind::Float.accept(value)?.number().unwrap_or_default()))
    });
    table(easing::controlled(Controls::Keyframes(keys.collect::<Result<_>>()?)))
}

pub fn set_for_turns(host: &mut Host, object: Handle, name: &str, curve: Curve) -> Result<()> {
    host.slot(object.section, "turn_time")?;
    let what = "a turn's curve";
    if name.trim_start_matches("params.") == "progress" {
        let score = host.declare(what)?;
        score.scripted_progress.insert(object.section);
        if score.given_progress.get(&object.section) != Some(&Origin::Tweak) {
            score.own_curves(object.section).progress = curve;
        }
        return Ok(());
    }
    let slot = object.settable(host, name)?;
    values::expect_number(host, slot)?;
    let params = &mut host.declare(what)?.own_curves(object.section).params;
    params.retain(|(key, _)| *key != slot.key);
    params.push((slot.key, curve));
    Ok(())
}

/// A curve from a closure, the name of an easing, or a curve.
pub fn bake(context: &NativeCallContext, given: Dynamic) -> Outcome<Curve> {
    if given.is_string() {
        return Ok(easing::named(&given.to_string())?);
    }
    match given.try_cast_result::<FnPtr>() {
        Ok(closure) => bake_closure(context, &closure),
        Err(other) => other.try_cast_result().map_err(|found| {
            let help = "give a closure such as `|t| t * t`, or a name such as \"smooth\"";
            convert::expected("a curve", &found).help(help).into()
        }),
    }
}

fn bake_closure(context: &NativeCallContext, closure: &FnPtr) -> Outcome<Curve> {
    let name = format!("{:?} {}", context.call_source(), closure.fn_name());
    let (baked, uses) = host::with(|host| (host.baked.get(&name).cloned(), host.uses));
    if let Some(curve) = baked {
        return Ok(curve);
    }
    let curve = Curve::try_bake(|t| -> Outcome<f64> {
        let value = closure.call_raw(context, None, [t.into()])?;
        Ok(convert::finite(&value)
            .map_err(|error| error.help(format!("the curve gives that at t = {t}")))?)
    })?;
    host::with(|host| {
        if host.uses == uses + 1 && !closure.is_curried() {
            host.baked.insert(name, curve.clone());
        }
    });
    Ok(curve)
}
