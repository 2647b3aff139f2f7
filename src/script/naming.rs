//! The places where a script names a value that it may be setting.

use rhai::{ASTNode, Expr, Position, Stmt};

/// The address or key that the last node of `path` names, if any.
pub fn named<'a>(path: &[ASTNode<'a>]) -> Option<(&'a str, Position)> {
    let is_assigned = || path.iter().any(|it| matches!(it, ASTNode::Stmt(Stmt::Assignment(_))));
    match *path.last()? {
        ASTNode::Expr(Expr::StringConstant(text, at)) => Some((text, *at)),
        ASTNode::Expr(Expr::Property(property, at)) if is_assigned() => Some((&property.2, *at)),
        ASTNode::Expr(Expr::MethodCall(call, at)) => match call.name.as_str() {
            "turn" => Some(("progress", *at)),
            "orbit" => Some(("position", *at)),
            _ => None,
        },
        _ => None,
    }
}

pub fn last_word(address: &str) -> &str {
    address.rsplit('.').next().unwrap_or_default()
}
