//! Reads the attribute's keys.

use crate::Mistakes;
use jvm_conform_requires::did_you_mean;
use proc_macro2::{TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, Ident, LitInt, LitStr, Token};

const KEYS: &[&str] = &[
    "requires",
    "assumes",
    "guest",
    "args",
    "flags",
    "agents",
    "capabilities",
    "on_load",
    "generator",
    "each",
    "timeout",
    "exit",
    "variants",
    "covers",
    "bug",
];

#[derive(Default)]
pub struct Keys {
    pub requires: Vec<Expr>,
    pub assumes: Vec<Expr>,
    pub guest: Option<LitStr>,
    pub args: Vec<Expr>,
    pub flags: Vec<Expr>,
    pub agents: Vec<Expr>,
    pub capabilities: Vec<Ident>,
    pub on_load: Option<Expr>,
    pub generator: Option<Expr>,
    pub each: Vec<Axis>,
    pub timeout: Option<LitInt>,
    pub exit: Option<Exit>,
    pub variants: Vec<LitInt>,
    pub covers: Vec<Expr>,
    pub bug: Option<LitStr>,
}

/// One dimension of the parameter matrix: `name = [A, B]` or `name = EXPRESSION`.
pub struct Axis {
    pub name: Ident,
    pub values: Expr,
}

pub enum Exit {
    Code(u8),
    Nonzero,
    Crash,
    Any,
}

pub fn keys(attribute: TokenStream, mistakes: &mut Mistakes) -> Keys {
    let mut keys = Keys::default();
    let mut seen: Vec<Ident> = Vec::new();
    let all = |input: ParseStream| {
        while !input.is_empty() {
            if let Err(error) = entry(input, &mut keys, &mut seen) {
                mistakes.push(error);
                while !input.is_empty() && !input.peek(Token![,]) {
                    input.parse::<TokenTree>()?;
                }
            }
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(())
    };
    if let Err(error) = all.parse2(attribute) {
        mistakes.push(error);
    }
    keys
}

fn entry(input: ParseStream, keys: &mut Keys, seen: &mut Vec<Ident>) -> syn::Result<()> {
    let key: Ident = input.parse()?;
    if seen.contains(&key) {
        return Err(syn::Error::new(key.span(), format!("`{key}` is given twice")));
    }
    seen.push(key.clone());
    match key.to_string().as_str() {
        "requires" => {
            keys.requires = match value(input)? {
                Expr::Array(list) => list.elems.into_iter().collect(),
                only => vec![only],
            }
        }
        "assumes" => keys.assumes = list(input)?,
        "guest" => keys.guest = Some(value(input)?),
        "args" => keys.args = list(input)?,
        "flags" => keys.flags = list(input)?,
        "agents" => keys.agents = list(input)?,
        "capabilities" => keys.capabilities = list(input)?,
        "on_load" => keys.on_load = Some(value(input)?),
        "generator" => keys.generator = Some(value(input)?),
        "each" => {
            let axes;
            syn::parenthesized!(axes in input);
            keys.each = separated(&axes)?;
        }
        "timeout" => keys.timeout = Some(value(input)?),
        "exit" => keys.exit = Some(value(input)?),
        "variants" => keys.variants = list(input)?,
        "covers" => keys.covers = list(input)?,
        "bug" => keys.bug = Some(value(input)?),
        unknown => {
            let mut hint = did_you_mean(unknown, KEYS.iter().copied());
            if hint.is_empty() {
                hint = format!("; the keys are {}", KEYS.join(", "));
            }
            return Err(syn::Error::new(key.span(), format!("unknown key `{unknown}`{hint}")));
        }
    }
    if input.is_empty() || input.peek(Token![,]) {
        Ok(())
    } else {
        Err(input.error("expected `,`"))
    }
}

fn value<T: Parse>(input: ParseStream) -> syn::Result<T> {
    input.parse::<Token![=]>()?;
    input.parse()
}

fn list<T: Parse>(input: ParseStream) -> syn::Result<Vec<T>> {
    input.parse::<Token![=]>()?;
    let items;
    syn::bracketed!(items in input);
    separated(&items)
}

fn separated<T: Parse>(input: ParseStream) -> syn::Result<Vec<T>> {
    Ok(Punctuated::<T, Token![,]>::parse_terminated(input)?.into_iter().collect())
}

impl Parse for Axis {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(Self { name: input.parse()?, values: value(input)? })
    }
}

impl Parse for Exit {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let token: TokenTree = input.parse()?;
        match token.to_string().as_str() {
            "nonzero" => Ok(Self::Nonzero),
            "crash" => Ok(Self::Crash),
            "any" => Ok(Self::Any),
            other => other.parse().map(Self::Code).map_err(|_| {
                let message = "`exit` is a code from 0 to 255, `nonzero`, `crash` or `any`";
                syn::Error::new(token.span(), message)
            }),
        }
    }
}
