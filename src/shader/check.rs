//! Has naga check a shader as the passes will use it, and turns its complaints toward the user's files.

use std::{error::Error, ops::Range};

use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::{
    CONTRACT,
    effect::Effect,
    link::Linked,
    program::{Item, Program},
    stage::Stage,
    token::in_word,
    writer::{USER, Writer},
};
use crate::diagnostic::{Diagnostic, Result};

/// Drivers stall or crash on variables that are much larger.
const MAX_TYPE_BYTES: u32 = 64 << 10;

pub fn check(
    program: &Program,
    all: &[Linked],
    effects: &[Effect],
    pictures: &[Item],
) -> Result<()> {
    let mut writer = Writer::new(&program.root, pictures, Stage::Deform);
    writer.text += CONTRACT;
    all.iter().for_each(|linked| writer.declaration(linked));
    let mut wrappers = Vec::new();
    for effect in effects {
        let start = writer.text.len();
        writer.wrapper(effect);
        writer.text += match effect.stage {
            Stage::Deform => {
                "@compute @workgroup_size(1) fn effect_compute() { effect_deform(Vertex(), 0u); }\n"
            }
            Stage::Surface => "@fragment fn effect_fragment() { effect_surface(Surface(), 0u); }\n",
        };
        wrappers.push((start..writer.text.len(), effect));
    }
    Checker { writer, wrappers }.run()
}

struct Checker<'a> {
    writer: Writer<'a>,
    wrappers: Vec<(Range<usize>, &'a Effect)>,
}

impl Checker<'_> {
    fn run(&self) -> Result<()> {
        let module = naga::front::wgsl::parse_str(&self.writer.text).map_err(|error| {
            let notes: Vec<&str> = error.notes().collect();
            let found = self.report(error.message(), error.labels());
            if notes.is_empty() { found } else { found.help(unmangle(&notes.join("\n"))) }
        })?;
        let capabilities = Capabilities::default() | Capabilities::SHADER_FLOAT16_IN_FLOAT32;
        Validator::new(ValidationFlags::all(), capabilities).validate(&module).map_err(
            |error| {
                let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |it| {
                    (*it).source()
                });
                let labels: Vec<_> =
                    error.spans().map(|(span, label)| (*span, label.as_str())).collect();
                self.report(
                    &causes.last().map(ToString::to_string).unwrap_or_default(),
                    labels.into_iter().rev(),
                )
            },
        )?;
        for (handle, ty) in module.types.iter() {
            if ty.inner.size(module.to_ctx()) > MAX_TYPE_BYTES {
                let message = format!("a type is over the limit of {} KiB", MAX_TYPE_BYTES >> 10);
                return Err(
                    self.report(&message, [(module.types.get_span(handle), "")].into_iter())
                );
            }
        }
        Ok(())
    }

    fn report<'l>(
        &self,
        message: &str,
        labels: impl Iterator<Item = (naga::Span, &'l str)>,
    ) -> Diagnostic {
        let mut error = Diagnostic::new(unmangle(message));
        for (bytes, label) in labels.filter_map(|(span, label)| Some((span.to_range()?, label))) {
            if let Some((_, effect)) = self.wrappers.iter().find(|it| it.0.contains(&bytes.start)) {
                return effect.stage.wrong_signature(&effect.function);
            }
            if let Some(span) = self.writer.source_of(bytes) {
                error = error.label(span, unmangle(label));
            }
        }
        error
    }
}

/// Puts the user's names back.
fn unmangle(message: &str) -> String {
    let words =
        message.split_inclusive(|it| !in_word(it)).map(|word| match word.strip_prefix(USER) {
            Some(name) if name.starts_with(|it: char| it.is_ascii_digit()) => {
                name.split_once('_').map_or(name, |(_, name)| name)
            }
            Some(name) => name,
            None => word,
        });
    words.collect()
}
