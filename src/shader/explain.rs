//! naga's validation errors speak of handles. These say the common ones in WGSL's terms.

use std::error::Error;

use naga::{
    Block, Expression, Function, Handle, Module, Span, Statement, WithSpan,
    common::wgsl::TypeContext,
    front::Typifier,
    proc::{ResolveContext, TypeResolution},
    valid::{CallError, ExpressionError, FunctionError, ValidationError},
};

/// The message and the labels, the most exact first.
pub fn explain(
    error: &WithSpan<ValidationError>,
    module: &Module,
) -> (String, Vec<(Span, String)>) {
    // naga labels the whole function, then narrows down. Many labels only name a handle.
    let is_function = matches!(error.as_inner(), ValidationError::Function { .. });
    let mut labels: Vec<(Span, String)> = error
        .spans()
        .skip(usize::from(is_function && error.spans().len() > 1))
        .map(|(span, label)| (*span, if label.starts_with("naga::") { "" } else { label }.into()))
        .collect();
    labels.reverse();

    if let ValidationError::Function { handle, source, .. } = error.as_inner() {
        let body = Body { module, function: &module.functions[*handle] };
        if let Some(message) = body.message(source) {
            let statement = find(&body.function.body, source).filter(Span::is_defined);
            return (message, statement.map_or(labels, |span| vec![(span, String::new())]));
        }
    }
    let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |it| (*it).source());
    (causes.last().map(ToString::to_string).unwrap_or_default(), labels)
}

/// Some of naga's other messages go on to print its own data.
pub fn without_internals(message: &str) -> &str {
    match message.split_once(" for expression [") {
        Some((fault, _)) => fault,
        None if message.starts_with("Incompatible operands") => {
            "an operator cannot take these types"
        }
        None if message.starts_with("Error laying out type") => "an array or struct is too large",
        None if message.starts_with("Invalid sub-access") => "this value cannot be indexed",
        None => message,
    }
}

struct Body<'a> {
    module: &'a Module,
    function: &'a Function,
}

impl Body<'_> {
    fn message(&self, error: &FunctionError) -> Option<String> {
        let named = |ty| self.name(TypeResolution::Handle(ty));
        let type_of = |expression| Some(self.name(self.resolve(expression)?));
        Some(match error {
            FunctionError::InvalidReturnType { expression, expected_ty } => {
                let expected = expected_ty.map_or("nothing".into(), named);
                match expression {
                    Some(value) => {
                        format!("expected to return {expected}, found {}", type_of(*value)?)
                    }
                    None => format!("every way through this function must return {expected}"),
                }
            }
            FunctionError::InvalidStoreTypes { pointer, value } => {
                let variable =
                    self.resolve(*pointer)?.inner_with(&self.module.types).pointer_base_type()?;
                format!("cannot assign {} to {}", type_of(*value)?, self.name(variable))
            }
            FunctionError::InvalidIfType(value) => {
                format!("a condition must be `bool`, found {}", type_of(*value)?)
            }
            FunctionError::InvalidCall {
                error: CallError::ArgumentType { index, required, seen_expression },
                ..
            } => {
                let (expected, found) = (named(*required), type_of(*seen_expression)?);
                format!("argument {} must be {expected}, found {found}", index + 1)
            }
            FunctionError::Expression { source, .. } => {
                let (what, left, right) = match source {
                    ExpressionError::InvalidBinaryOperandTypes { lhs_type, rhs_type, .. } => {
                        ("this operator cannot combine", lhs_type, rhs_type)
                    }
                    ExpressionError::SelectValuesTypeMismatch { accept, reject } => {
                        ("`select` cannot choose between", reject, accept)
                    }
                    _ => return None,
                };
                let [left, right] =
                    [left, right].map(|ty| self.name(TypeResolution::Value(ty.clone())));
                format!("{what} {left} and {right}")
            }
            _ => return None,
        })
    }

    fn resolve(&self, expression: Handle<Expression>) -> Option<TypeResolution> {
        let Function { local_variables, arguments, expressions, .. } = self.function;
        let context = ResolveContext::with_locals(self.module, local_variables, arguments);
        let mut types = Typifier::new();
        types.grow(expression, expressions, &context).ok()?;
        Some(types[expression].clone())
    }

    fn name(&self, ty: TypeResolution) -> String {
        match ty {
            // These have no name without their handle.
            TypeResolution::Value(naga::TypeInner::Struct { .. }) => "a struct".into(),
            _ => format!("`{}`", self.module.to_ctx().type_resolution_to_string(&ty)),
        }
    }
}

/// The assignment or `return` at fault. naga points at where its values were made, or nowhere.
fn find(block: &Block, error: &FunctionError) -> Option<Span> {
    block.span_iter().find_map(|(statement, span)| match (statement, error) {
        (
            Statement::Store { pointer, value },
            FunctionError::InvalidStoreTypes { pointer: bad_pointer, value: bad_value },
        ) => (pointer == bad_pointer && value == bad_value).then_some(*span),
        (Statement::Return { value }, FunctionError::InvalidReturnType { expression, .. }) => {
            (value == expression).then_some(*span)
        }
        _ => blocks_in(statement).into_iter().find_map(|inner| find(inner, error)),
    })
}

pub fn blocks_in(statement: &Statement) -> Vec<&Block> {
    match statement {
        Statement::Block(inner) => vec![inner],
        Statement::If { accept: first, reject: second, .. }
        | Statement::Loop { body: first, continuing: second, .. } => vec![first, second],
        Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
        _ => Vec::new(),
    }
}
