//! One function of a shader, with all that it needs.

use super::{
    link::{self, Linked, Use},
    params::{Params, Recipe, Type, resolve_type},
    program::{Item, Program},
    stage::Stage,
};
use crate::diagnostic::Result;

pub struct Effect {
    pub stage: Stage,
    pub function: Item,
    /// How to make `p`, if the function takes it.
    pub recipe: Option<Recipe>,
    /// The function, then everything it uses.
    pub reached: Vec<Linked>,
}

impl Effect {
    /// The shader's function for this stage, if it has one. What it takes is added to `params`.
    pub fn find(stage: Stage, program: &mut Program, params: &mut Params) -> Result<Option<Self>> {
        let Some(function) = program.named(&program.root.clone(), stage.name())? else {
            return Ok(None);
        };
        if function.keyword() != "fn" {
            return Err(stage.wrong_signature(&function));
        }
        let recipe = match &function.file.members(function.declaration())?[..] {
            [_] => None,
            [_, p] => match resolve_type(program, &function.file, p.ty.clone())? {
                Type::Struct(item) => Some(params.add_struct(program, &item)?),
                Type::Other(name) if name == "Params" => {
                    let advice = "declare `struct Params`, or leave out this argument";
                    return Err(function.tokens().error(
                        p.ty.start,
                        "there is no `Params`",
                        advice,
                    ));
                }
                Type::Other(_) => return Err(stage.wrong_signature(&function)),
            },
            _ => return Err(stage.wrong_signature(&function)),
        };
        let reached = link::reach(program, std::slice::from_ref(&function))?;
        stage.check_words(&reached)?;
        Ok(Some(Self { stage, function, recipe, reached }))
    }

    pub fn has_loops(&self) -> bool {
        self.reached.iter().flat_map(|it| &it.pieces).any(|it| it.meaning == Use::LoopStart)
    }
}
