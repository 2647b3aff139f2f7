//! Handles on the scene's objects. Their properties come from the catalog.

use rhai::{Dynamic, Engine, NativeCallContext};

use super::{Args, Function, act, curves, values};
use crate::{
    diagnostic::{Diagnostic, Result},
    param::Slot,
    script::{
        convert,
        fault::Outcome,
        host::{self, Host},
    },
    source,
};

pub const FUNCTIONS: &[Function] = &[
    Function {
        signature: "book(name)",
        doc: "The scene's `[book.name]`. Its keys and its shader's parameters are its properties, \
              as for every object. `album.pages` counts its pages, and `album[12]` is one leaf.",
        run: |args| named("book", args),
    },
    Function {
        signature: "sheet(name)",
        doc: "The scene's `[sheet.name]`. `wall[3]` is one instance, and `wall.count` counts them.",
        run: |args| named("sheet", args),
    },
    Function {
        signature: "mesh(name)",
        doc: "The scene's `[mesh.name]`.",
        run: |args| named("mesh", args),
    },
    Function {
        signature: "forest(name)",
        doc: "The scene's `[forest.name]`.",
        run: |args| named("forest", args),
    },
    Function { signature: "camera()", doc: "The scene's camera.", run: |_| only("camera") },
    Function { signature: "sun()", doc: "The scene's `[sun]`.", run: |_| only("sun") },
    Function { signature: "sky()", doc: "The scene's `[sky]`.", run: |_| only("sky") },
    Function { signature: "ground()", doc: "The scene's `[ground]`.", run: |_| only("ground") },
    Function { signature: "world()", doc: "The scene's `[world]`.", run: |_| only("world") },
    Function {
        signature: "books()",
        doc: "Every book, in an array. Each object has a `name`, and equals it: `book == \"album\"`.",
        run: |_| {
            Ok(host::with(|host| host.books.iter().map(|it| Handle::of(it.section)).collect()))
        },
    },
];

fn named(table: &str, args: &mut Args) -> Outcome {
    only(&format!("{table}.{}", args.text()?))
}

fn only(name: &str) -> Outcome {
    Ok(host::with(|host| Handle::find(host, name))?)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handle {
    pub section: usize,
    pub instance: Option<u32>,
}

impl Handle {
    pub fn of(section: usize) -> Dynamic {
        Dynamic::from(Self { section, instance: None })
    }

    pub fn find(host: &Host, name: &str) -> Result<Dynamic> {
        host.catalog().find(name).map(Self::of).ok_or_else(|| {
            let known = host.catalog().sections().iter().map(|section| &section.name);
            Diagnostic::new(format!("the scene has no `{name}`")).suggest(name, known)
        })
    }

    /// Such as `book.album` or `book.album.leaf.12`.
    pub fn path(self, host: &Host) -> String {
        let section = &host.catalog().sections()[self.section];
        match (self.instance, &section.instances) {
            (Some(number), Some(all)) => format!("{}.{}{number}", section.name, all.prefix),
            _ => section.name.clone(),
        }
    }

    /// Such as `album`.
    fn name(self) -> String {
        host::with(|host| {
            let name = &host.catalog().sections()[self.section].name;
            name.split_once('.').map_or(name.as_str(), |(_, name)| name).into()
        })
    }

    /// `key` is one of the object's own or, failing that, one of its shader's.
    pub fn address(self, host: &Host, key: &str) -> Result<String> {
        let section = &host.catalog().sections()[self.section];
        let mut keys = [key.into(), format!("params.{key}")].into_iter();
        let found = keys.find(|key| section.key(key).is_some()).ok_or_else(|| {
            let error = Diagnostic::new(format!("`{}` has no `{key}`", section.name));
            if key == "params" {
                return error.help("leave out `.params`: a shader's parameters are properties");
            }
            let known = section.params.iter().map(|it| it.name.trim_start_matches("params."));
            error.suggest(key, known.chain(["curve", "name"]))
        })?;
        Ok(format!("{}.{found}", self.path(host)))
    }

    pub fn settable(self, host: &Host, key: &str) -> Result<Slot> {
        values::settable(host, &self.address(host, key)?)
    }

    /// After `card.progress.abs()`, Rhai assigns the property back. This tag on what was read lets
    /// the setter tell that from the script's own assignment.
    fn tag(self, key: &str) -> i32 {
        source::hash((self.section, self.instance, key)) as i32 | 1
    }

    fn get(self, key: &str) -> Outcome {
        let mut value = self.read(key)?;
        value.set_tag(self.tag(key));
        Ok(value)
    }

    fn read(self, key: &str) -> Outcome {
        if key == "name" {
            return Ok(self.name().into());
        }
        Ok(host::with(|host| match (key, host.book(self.section)) {
            ("pages", Some(book)) => Ok(i64::from(book.pages).into()),
            ("curve", _) => {
                Ok(Dynamic::from(host.score.turn_curves(self.section).progress.clone()))
            }
            _ => values::get(host, &self.address(host, key)?),
        })?)
    }

    fn set(self, context: &NativeCallContext, key: &str, value: Dynamic) -> Outcome {
        if key == "curve" {
            let curve = curves::bake(context, value)?;
            return act(|host| curves::set_for_turns(host, self, "progress", curve));
        }
        if value.tag() == self.tag(key) && value.to_string() == self.read(key)?.to_string() {
            return Ok(Dynamic::UNIT);
        }
        act(|host| host.set(self.settable(host, key)?, convert::to_value(&value)?))
    }

    fn member(self, number: f64) -> Outcome<Self> {
        Ok(host::with(|host| {
            let section = &host.catalog().sections()[self.section];
            let error = Diagnostic::new(format!("`{}` has no number {number}", section.name));
            let Some(all) = &section.instances else { return Err(error) };
            let (whole, numbers) = (number as u32, &all.numbers);
            if f64::from(whole) == number && numbers.contains(&whole) {
                return Ok(Self { instance: Some(whole), ..self });
            }
            let last = numbers.end.saturating_sub(1);
            Err(error.help(format!("they run from {} to {last}", numbers.start)))
        })?)
    }
}

/// Rhai falls back on the indexer for a property that has no getter or setter of its own.
pub fn register(engine: &mut Engine) {
    let path = |object: &mut Handle| host::with(|host| object.path(host));
    engine
        .register_type_with_name::<Handle>("Object")
        .register_indexer_get(|object: &mut Handle, key: &str| object.get(key))
        .register_indexer_get(|object: &mut Handle, number: i64| object.member(number as f64))
        .register_indexer_get(|object: &mut Handle, number: f64| object.member(number))
        .register_indexer_set(
            |context: NativeCallContext, object: &mut Handle, key: &str, value: Dynamic| {
                object.set(&context, key, value).map(drop)
            },
        )
        .register_fn("to_string", path)
        .register_fn("to_debug", path);
    for (operator, wanted) in [("==", true), ("!=", false)] {
        engine
            .register_fn(operator, move |a: Handle, b: Handle| (a == b) == wanted)
            .register_fn(operator, move |a: Handle, b: &str| (a.name() == b) == wanted)
            .register_fn(operator, move |a: &str, b: Handle| (a == b.name()) == wanted)
            .register_fn(operator, move |_: Handle, (): ()| !wanted)
            .register_fn(operator, move |(): (), _: Handle| !wanted);
    }
}
