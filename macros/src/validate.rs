//! Holds the keys against the vocabulary and against the function's signature.

use crate::Mistakes;
use crate::parse::Keys;
use jvm_conform_requires::{JVMTI_CAPABILITIES, Requirement, did_you_mean};
use syn::{Expr, ExprLit, FnArg, Ident, ItemFn, Lit, Meta, Pat, Type};

/// What the function says about the case.
pub struct Shape {
    pub rule: String,
    pub body: Body,
    /// The matrix parameters, in the order of the signature.
    pub parameters: Vec<(Ident, Type)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Body {
    Empty,
    Host,
    InJvm,
}

pub fn case(keys: &Keys, function: &ItemFn, mistakes: &mut Mistakes) -> Shape {
    values(keys, mistakes);
    let rule = rule(function);
    if rule.is_empty() {
        mistakes.at(&function.sig.ident, "a case needs a doc comment that states its rule");
    }
    let (body, parameters) = signature(function, mistakes);
    matrix(keys, &parameters, mistakes);
    Shape { rule, body, parameters }
}

fn values(keys: &Keys, mistakes: &mut Mistakes) {
    // A constant is parsed when the case is gated.
    for requires in &keys.requires {
        if let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = requires
            && let Err(error) = text.value().parse::<Requirement>()
        {
            mistakes.at(text, error);
        }
    }
    for capability in &keys.capabilities {
        let name = capability.to_string();
        if !JVMTI_CAPABILITIES.contains(&name.as_str()) {
            let hint = did_you_mean(&name, JVMTI_CAPABILITIES.iter().copied());
            mistakes.at(capability, format!("unknown JVMTI capability `{name}`{hint}"));
        }
    }
    if let Some(timeout) = &keys.timeout
        && !matches!(timeout.base10_parse::<u32>(), Ok(1..))
    {
        mistakes.at(timeout, "`timeout` is a number of seconds above 0");
    }
}

/// The doc comment as one paragraph.
fn rule(function: &ItemFn) -> String {
    let lines = function.attrs.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
            _ => None,
        },
        _ => None,
    });
    lines.collect::<Vec<_>>().join(" ").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn signature(function: &ItemFn, mistakes: &mut Mistakes) -> (Body, Vec<(Ident, Type)>) {
    let mut body = Body::Empty;
    let mut parameters = Vec::new();
    for (position, input) in function.sig.inputs.iter().enumerate() {
        let FnArg::Typed(input) = input else {
            mistakes.at(input, "a case is a free function");
            continue;
        };
        match (position, &*input.ty, &*input.pat) {
            (0, ty, _) if is_named(ty, "Jvm") => body = Body::Host,
            (0, Type::Reference(to), _) if is_named(&to.elem, "Vm") => body = Body::InJvm,
            (_, ty, Pat::Ident(name)) => parameters.push((name.ident.clone(), ty.clone())),
            (_, _, pattern) => mistakes.at(pattern, "a parameter needs the name it has in `each`"),
        }
    }
    let name = &function.sig.ident;
    match (body, function.block.stmts.is_empty()) {
        (Body::Empty, false) => {
            mistakes.at(name, "a case with a body takes `jvm: Jvm` or `vm: &Vm` first");
        }
        (Body::Host | Body::InJvm, true) => {
            mistakes.at(name, "a case with an empty body takes only its `each` parameters");
        }
        _ => {}
    }
    (body, parameters)
}

fn is_named(ty: &Type, name: &str) -> bool {
    matches!(ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == name))
}

fn matrix(keys: &Keys, parameters: &[(Ident, Type)], mistakes: &mut Mistakes) {
    let names: Vec<String> = parameters.iter().map(|(name, _)| name.to_string()).collect();
    for (position, axis) in keys.each.iter().enumerate() {
        let name = axis.name.to_string();
        if keys.each[..position].iter().any(|earlier| earlier.name == name) {
            mistakes.at(&axis.name, format!("`{name}` is given twice"));
        } else if !names.contains(&name) {
            let hint = did_you_mean(&name, names.iter().map(String::as_str));
            mistakes.at(&axis.name, format!("the function has no parameter `{name}`{hint}"));
        }
        if matches!(&axis.values, Expr::Array(values) if values.elems.is_empty()) {
            mistakes.at(&axis.values, "an empty list would declare no case");
        }
    }
    for (name, _) in parameters {
        if !keys.each.iter().any(|axis| axis.name == *name) {
            mistakes.at(name, format!("`{name}` has no values; add `each({name} = [...])`"));
        }
    }
}
