//! Turns pictures and samplers from globals into arguments, so that they are inputs of a node.

use naga::{
    AddressSpace, Block, Expression, Function, FunctionArgument, GlobalVariable, Handle, Module,
    Span, Statement,
};

type Globals = Vec<Handle<GlobalVariable>>;

/// Each function gets those that it needs, before its own arguments. Pictures come before samplers.
pub fn pass_as_arguments(module: &mut Module) {
    let mut all: Vec<_> =
        module.global_variables.iter().filter(|(_, it)| it.space == AddressSpace::Handle).collect();
    all.sort_by_key(|(_, it)| matches!(module.types[it.ty].inner, naga::TypeInner::Sampler { .. }));
    // A function comes after all that it calls.
    let mut needs: Vec<Globals> = Vec::new();
    for (_, function) in module.functions.iter_mut() {
        let expressions = &mut function.expressions;
        for_each_call(&mut function.body, &mut |callee, arguments| {
            let passed = needs[callee.index()].iter().map(|it| Expression::GlobalVariable(*it));
            arguments.splice(0..0, passed.map(|it| expressions.append(it, Span::UNDEFINED)));
        });
        let is_used =
            |global| expressions.iter().any(|(_, it)| *it == Expression::GlobalVariable(global));
        let used: Vec<_> = all.iter().filter(|(global, _)| is_used(*global)).collect();
        let argument = |(_, it): &&(_, &GlobalVariable)| FunctionArgument {
            name: it.name.clone(),
            ty: it.ty,
            binding: None,
        };
        function.arguments.splice(0..0, used.iter().map(argument));
        let used = needs.push_mut(used.iter().map(|(global, _)| *global).collect());
        for (_, expression) in expressions.iter_mut() {
            match *expression {
                Expression::FunctionArgument(ref mut index) => *index += used.len() as u32,
                Expression::GlobalVariable(global) => {
                    if let Some(index) = used.iter().position(|it| *it == global) {
                        *expression = Expression::FunctionArgument(index as u32);
                    }
                }
                _ => {}
            }
        }
    }
}

fn for_each_call(
    block: &mut Block,
    visit: &mut impl FnMut(Handle<Function>, &mut Vec<Handle<Expression>>),
) {
    for statement in block.iter_mut() {
        match statement {
            Statement::Call { function, arguments, .. } => visit(*function, arguments),
            Statement::Block(inner) => for_each_call(inner, visit),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                for_each_call(first, visit);
                for_each_call(second, visit);
            }
            Statement::Switch { cases, .. } => {
                cases.iter_mut().for_each(|case| for_each_call(&mut case.body, visit));
            }
            _ => {}
        }
    }
}
