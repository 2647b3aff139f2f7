//! The functions that a shader can define, and what each may not do.

use super::{
    link::Linked,
    program::{Item, Program},
};
use crate::diagnostic::{Diagnostic, Result, nearest};

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Deform,
    Surface,
    Bend,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Deform => "deform",
            Self::Surface => "surface",
            Self::Bend => "bend",
        }
    }

    /// The name and type of its first argument, and the type of its result.
    pub fn types(self) -> [&'static str; 3] {
        match self {
            Self::Deform => ["v", "Vertex", "vec3f"],
            Self::Surface => ["s", "Surface", "Surface"],
            Self::Bend => ["position", "vec3f", "vec3f"],
        }
    }

    /// The least that a pass does with it.
    pub fn entry_point(self) -> &'static str {
        match self {
            Self::Deform => {
                "@compute @workgroup_size(1) fn effect_pass() { effect_deform(Vertex(), 0u); }"
            }
            Self::Surface => "@fragment fn effect_pixel() { effect_surface(Surface(), 0u); }",
            Self::Bend => {
                "@compute @workgroup_size(1) fn effect_pass() { effect_bend(vec3f(), 0u); }"
            }
        }
    }

    fn signature(self) -> String {
        let [argument, input, output] = self.types();
        format!("`fn {}({argument}: {input}, p: Params) -> {output}`", self.name())
    }

    pub fn wrong_signature(self, function: &Item) -> Diagnostic {
        let advice = format!("write {}; `p` is optional", self.signature());
        function.error(format!("`{}` takes or returns the wrong types", self.name()), &advice)
    }

    pub fn missing(self, program: &Program) -> Diagnostic {
        let tokens = &program.root.tokens;
        let error = Diagnostic::new(format!("this shader has no `{}`", self.name()));
        let names = program.root.declared_names();
        let near = nearest(self.name(), names);
        let (other, advice) = match self {
            Self::Bend => (Self::Deform, "this shapes an object; a world needs `bend`"),
            _ => (Self::Bend, "this bends a world; name the shader under [world]"),
        };
        let items = program.own_items();
        if let Some(item) = items.iter().find(|item| item.name() == other.name()) {
            return item.error(error.message, advice);
        }
        match items.iter().find(|item| Some(item.name()) == near) {
            Some(item) => item.error(error.message, &format!("did you mean `{}`?", self.name())),
            None => error.help(format!("add {}", self.signature())).at(&tokens.text.span(0..0)),
        }
    }

    /// Refuses what cannot run in this stage. The first of `reached` is the stage's function.
    pub fn check_words(self, reached: &[Linked]) -> Result<()> {
        for linked in reached {
            for (index, word) in linked.given_words() {
                if let Some(advice) = self.objection(word) {
                    let message = format!("`{}` cannot use `{word}`", self.name());
                    return Err(linked.item.tokens().error(index, message, advice));
                }
            }
        }
        Ok(())
    }

    fn objection(self, word: &str) -> Option<&'static str> {
        let starts_with = |prefixes: &[&str]| prefixes.iter().any(|it| word.starts_with(it));
        match word {
            _ if word.ends_with("Barrier") => Some("each point is worked out on its own"),
            _ if self == Self::Surface => None,
            "textureSample" | "textureSampleBias" => Some("write `sample(picture, uv)`"),
            "discard" => Some("to cut holes, set `alpha` in `surface`"),
            _ if starts_with(&["dpdx", "dpdy", "fwidth"]) => {
                Some("this compares pixels, so it only works in `surface`")
            }
            _ => None,
        }
    }
}

/// Refuses a declaration that would take over the job of the passes.
pub fn check_declaration(item: &Item) -> Result<()> {
    let (tokens, declaration) = (item.tokens(), item.declaration());
    let attributes = declaration.tokens.start..declaration.keyword;
    let after_name =
        tokens.joined(declaration.name + 1..declaration.tokens.end.min(declaration.name + 7));
    let space = tokens.at(declaration.keyword + 2);
    let member = "add a member to `struct Params` instead";
    if let Some(stage) = tokens.find(attributes.clone(), &["vertex", "fragment", "compute"]) {
        let advice = "write `fn deform` to move vertices, and `fn surface` to colour pixels";
        Err(tokens.error(stage, "a shader has no entry points", advice))
    } else if let Some(binding) = tokens.find(attributes, &["group", "binding"]) {
        let advice = "values go in `struct Params`, and a picture is `var name: texture_2d<f32>;`";
        Err(tokens.error(binding, "a shader has no binding numbers", advice))
    } else if item.keyword() == "override" {
        Err(item.error("a shader has no overrides", &format!("write `const`, or {member}")))
    } else if matches!(item.name(), "Vertex" | "Surface") {
        Err(item.error(format!("`{}` is built in", item.name()), "remove this declaration"))
    } else if item.is_picture() && after_name.starts_with(":sampler") {
        Err(item.error("a shader declares no samplers", "use `repeating` or `clamped`"))
    } else if item.is_picture() && after_name != ":texture_2d<f32>;" {
        let advice =
            format!("for a picture, write `: texture_2d<f32>;`, and for a value, {member}");
        Err(item.error("a `var` outside a function must be a picture", &advice))
    } else if item.keyword() == "var" && !item.is_picture() && space != "private" {
        Err(item.error(format!("a shader has no `{space}` variables"), member))
    } else {
        Ok(())
    }
}

/// Whether all that this `deform` does is `return v.position;`.
pub fn is_still(deform: &Item) -> bool {
    let (tokens, all) = (deform.tokens(), deform.declaration().tokens.clone());
    let after = |bracket| tokens.find(all.clone(), &[bracket]).map_or(all.end, |index| index + 1);
    let body = (after("{")..all.end).map(|index| tokens.at(index));
    body.eq(["return", tokens.at(after("(")), ".", "position", ";", "}"])
}

/// False only if every `Surface` in this code is a copy of the given one, with its alpha untouched.
pub fn may_change_alpha(reached: &[Linked]) -> bool {
    reached.iter().any(|linked| {
        let (tokens, all) = (linked.item.tokens(), linked.item.declaration().tokens.clone());
        let body = match linked.item.keyword() {
            "fn" => tokens.find(all.clone(), &["{"]).unwrap_or(all.start),
            _ => all.start,
        };
        (body..all.end).any(|index| match tokens.at(index) {
            "alpha" => tokens.before(index) == ".",
            "Surface" => tokens.at(index + 1) != "=",
            word => word == "discard",
        })
    })
}
