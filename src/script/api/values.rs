//! Reading, setting and moving the value at an address.

use std::sync::Arc;

use rhai::{Dynamic, FnPtr};

use super::{Args, Function, act};
use crate::{
    curve::Curve,
    diagnostic::{Diagnostic, Result},
    param::{Kind, Param, Section, Slot, Value},
    script::{
        convert,
        easing::{self, Spline},
        fault::Outcome,
        host::{self, Host},
        spread::{Offsets, Spread},
        track::{Motion, point},
    },
};

const MAX_PARAMETERS: usize = 256;

pub const FUNCTIONS: &[Function] = &[
    Function {
        signature: "get(address)",
        doc: "The value in force, as the steps so far leave it.",
        run: |args| {
            let address = args.address()?;
            Ok(host::with(|host| get(host, &address))?)
        },
    },
    Function {
        signature: "set(address, value)",
        doc: "Sets a value, from now on. It takes no time.",
        run: |args| {
            let (slot, value) = (args.slot()?, args.value()?);
            act(|host| host.set(slot, value))
        },
    },
    Function {
        signature: "tween(address, to, seconds, easing?)",
        doc: "Moves a number, vector or colour from where it is. Linear without an easing.",
        run: |args| {
            let (slot, to, seconds) = (args.slot()?, args.value()?, args.seconds()?);
            let easing = args.optional(Args::curve)?;
            act(|host| host.tween(slot, to, seconds, easing))
        },
    },
    Function {
        signature: "path(address, keys, easing?)",
        doc: "Moves smoothly through keys, each `[seconds from now, value]`.",
        run: path,
    },
    Function {
        signature: "camera.orbit(degrees, seconds, easing?)",
        doc: "Circles the camera around its target, anticlockwise from above.",
        run: orbit,
    },
    Function {
        signature: "stagger(address, to, seconds, delay, easing?)",
        doc: "Tweens every instance, each `delay` seconds after the one before. `delay` can be a \
              closure, from an instance's number to its delay.",
        run: stagger,
    },
    Function {
        signature: "wave(address, curve, period, phase)",
        doc: "Runs every instance along a curve, again every `period` seconds, each `phase` of a \
              period ahead of the one before. `phase` can be a closure, from an instance's number \
              to its phase. It takes no time, and goes on until another step takes the address.",
        run: wave,
    },
    Function {
        signature: "param(name, value, min?, max?)",
        doc: "Declares `params.name`, with a widget, and returns the value in force: a number, a switch, a \
              vector, a \"#rrggbb\" colour or text.",
        run: param,
    },
    Function {
        signature: "remember(name, value)",
        doc: "Gives `this.name` its first value. Handlers share `this`, and a reload keeps it.",
        run: |args| {
            let (name, value) = (args.text()?, args.any()?);
            convert::check_storable(&value)?;
            act(|host| {
                host.declare("`remember`").map(|it| _ = it.remembered.insert(name.into(), value))
            })
        },
    },
    Function {
        signature: "preload(address, picture)",
        doc: "Loads a picture, so that a handler can set it.",
        run: |args| {
            let (slot, picture) = (args.slot()?, args.value()?);
            act(|host| {
                host.declare("`preload`")?;
                host.count_steps(1)?;
                host.accept(slot, picture).map(drop)
            })
        },
    },
];

pub fn get(host: &Host, address: &str) -> Result<Dynamic> {
    let slot = host.catalog().resolve(address)?;
    Ok(match (&host.catalog().param(slot).kind, host.get(slot)) {
        (Kind::Integer { .. }, Value::Number(number)) => (number.round() as i64).into(),
        (_, value) => convert::from_value(&value),
    })
}

/// A book's `page` is fixed in the catalog, but setting it turns there.
pub fn settable(host: &Host, address: &str) -> Result<Slot> {
    host.catalog().resolve_live(address).or_else(|error| {
        let slot = host.catalog().resolve(address)?;
        host.book_of_page(slot).map(|_| slot).ok_or(error)
    })
}

/// Like [`Args::slot`], for the steps that a book's page cannot take.
fn plain_slot(args: &mut Args) -> Result<Slot> {
    let slot = args.slot()?;
    match host::with(|host| host.book_of_page(slot)) {
        Some(_) => Err(Diagnostic::new("a book's page cannot move so").help("use `go_to`")),
        None => Ok(slot),
    }
}

fn path(args: &mut Args) -> Outcome {
    let (slot, keys, easing) = (plain_slot(args)?, args.keys()?, args.optional(Args::curve)?);
    act(|host| {
        host.count_steps(keys.len())?;
        let mut route = Vec::from_iter((keys[0].0 > 0.0).then(|| (0.0, host.scripted(slot))));
        for (time, value) in keys {
            route.push((time, host.accept(slot, value)?));
        }
        let (seconds, end) = &route[route.len() - 1];
        let spline = |component| {
            let keys = route.iter().map(|(time, value)| {
                (
                    time / seconds.max(f64::MIN_POSITIVE),
                    value.numbers().nth(component).unwrap_or(0.0),
                )
            });
            Spline(keys.collect())
        };
        host.animate(
            slot,
            Motion::Path((0..end.items().len()).map(spline).collect()),
            *seconds,
            easing,
        )
    })
}

fn orbit(args: &mut Args) -> Outcome {
    let (camera, degrees, seconds) = (args.object()?, args.number()?, args.seconds()?);
    let easing = args.optional(Args::curve)?;
    act(|host| {
        let centre = point(&host.scripted(camera.settable(host, "target")?));
        let motion = Motion::Orbit { centre, radians: degrees.to_radians() };
        host.animate(camera.settable(host, "position")?, motion, seconds, easing)
    })
}

fn lasting(args: &mut Args) -> Result<f64> {
    args.number_that("a time of at least 0.001 seconds", |seconds| seconds >= 0.001)
}

fn stagger(args: &mut Args) -> Outcome {
    let (slot, to, each) = (plain_slot(args)?, args.value()?, lasting(args)?);
    let (mut spread, count) = spread(args, slot, easing::named("linear")?)?;
    spread.curve = args.optional(Args::curve)?.unwrap_or(spread.curve);
    let (first, last) = spread.offsets.bounds(count);
    (spread.position, spread.scale) = (first.min(0.0) / each, -1.0 / each);
    act(|host| {
        let motion = Motion::Stagger { spread, to: host.accept(slot, to)?, each };
        host.animate(slot, motion, each + last - first.min(0.0), None)
    })
}

fn wave(args: &mut Args) -> Outcome {
    let (slot, curve, period) = (plain_slot(args)?, args.curve()?, lasting(args)?);
    let (spread, _) = spread(args, slot, curve)?;
    act(|host| {
        expect_number(host, slot)?;
        host.insert(slot, Motion::Wave { spread, period }, period, None)?;
        host.last_for(period)
    })
}

pub fn expect_number(host: &Host, slot: Slot) -> Result<()> {
    let (kind, address) = (&host.catalog().param(slot).kind, host.catalog().address(slot));
    if *kind == Kind::Float {
        return Ok(());
    }
    Err(Diagnostic::new(format!(
        "a curve gives any number, but `{address}` takes {}",
        kind.describe()
    )))
}

/// Reads the offset of each instance of the group at `slot`. Also returns how many there are.
fn spread(args: &mut Args, slot: Slot, curve: Curve) -> Outcome<(Box<Spread>, u32)> {
    let numbers = host::with(|host| {
        let catalog = host.catalog();
        let group = catalog.sections()[slot.section].instances.as_ref();
        let Some(group) = group.filter(|_| slot.instance.is_none()) else {
            let error = format!("`{}` is not the address of a group", catalog.address(slot));
            return Err(Diagnostic::new(error).help("use `tween` for one value"));
        };
        catalog.resolve(&catalog.address(Slot { instance: Some(group.numbers.start), ..slot }))?;
        Ok(group.numbers.clone())
    })?;
    let offsets = match args.any()?.try_cast_result::<FnPtr>() {
        Ok(closure) => {
            let each = numbers.clone().map(|number| -> Outcome<f64> {
                let offset = closure.call_raw(&args.context, None, [i64::from(number).into()])?;
                Ok(convert::finite(&offset)?)
            });
            Offsets::Each(each.collect::<Outcome<_>>()?)
        }
        Err(step) => Offsets::Even(convert::finite(&step)?),
    };
    let first = numbers.start;
    let spread =
        Spread { slot, first, curve, offsets, position: 0.0, scale: 1.0, ends: None, gaps: None };
    Ok((Box::new(spread), numbers.len() as u32))
}

fn param(args: &mut Args) -> Outcome {
    let (name, default) = (args.text()?, args.value()?);
    let range = args.optional(|args| {
        let min = args.number()?;
        args.number_that("a `max` above `min`", |max| max > min).map(|max| (min, max))
    })?;
    let kind = match &default {
        Value::Switch(_) => Kind::Switch,
        Value::Text(text) if text.starts_with('#') => Kind::Color(3),
        Value::Text(_) => Kind::Text,
        Value::List(items) => Kind::Vector(items.len().clamp(2, 4)),
        _ => Kind::Float,
    };
    let param = Param { range, ..Param::new(&name, kind.clone(), kind.accept(default)?) };
    Ok(host::with(|host| {
        let slot = declare_parameter(host, param)?;
        if let Some(given) = host.given.remove(&name) {
            let help = format!("that is the value given for `params.{name}`");
            let given = kind.accept(given).map_err(|error| error.help(help))?;
            host.below.push(Arc::new([(slot, given)].into()));
        }
        Ok::<_, Diagnostic>(convert::from_value(&host.get(slot)))
    })?)
}

fn declare_parameter(host: &mut Host, param: Param) -> Result<Slot> {
    let name = &param.name;
    let mut catalog = host.scene.clone();
    let declared = host.catalog().sections().get(catalog.sections().len());
    let mut params = declared.map_or(Vec::new(), |section| section.params.clone());
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return Err(Diagnostic::new(format!("{name:?} cannot be the name of a parameter"))
            .help("use letters, digits and `_`"));
    }
    if params.iter().any(|other| other.name == *name) {
        return Err(Diagnostic::new(format!("`params.{name}` is declared twice"))
            .help(format!("read it with `get(\"params.{name}\")`")));
    }
    if params.len() == MAX_PARAMETERS {
        return Err(Diagnostic::new(format!("a script has at most {MAX_PARAMETERS} parameters")));
    }
    let key = params.len();
    params.push(param);
    let section =
        catalog.add(Section { name: "params".into(), params, instances: None, shader: None });
    host.declare("`param`")?.catalog = catalog;
    Ok(Slot { section, instance: None, key })
}
