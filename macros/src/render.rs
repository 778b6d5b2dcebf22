//! Writes the declaration that the harness turns into one trial per combination.

use crate::parse::{Axis, Exit, Keys};
use crate::validate::{Body, Shape};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, FnArg, Ident, ItemFn, Lit, Type, parse_quote};

pub fn case(keys: &Keys, function: &ItemFn, shape: &Shape) -> TokenStream {
    let name = &function.sig.ident;
    let rule = &shape.rule;
    let bug = keys.bug.as_ref().map_or(quote!(None), |bug| quote!(Some(#bug)));
    let variants = &keys.variants;
    let emit = private_name("emit");
    let instance = instance(keys, name, shape);
    let matrix = keys.each.iter().rev().fold(quote!(#emit(#instance);), |inner, axis| {
        let (parameter, ty) = (shape.parameters.iter().find(|(name, _)| *name == axis.name))
            .expect("validation matched each axis with a parameter");
        let values = axis_values(axis, ty);
        quote!(for #parameter in #values { let #parameter: #ty = #parameter; #inner })
    });
    let function = with_unused_parameters_allowed(function, shape.body);
    quote! {
        #function

        #[allow(clippy::redundant_closure)]
        const _: () = {
            use ::jvm_conform_case::__private as __jvm_test;

            #[__jvm_test::linkme::distributed_slice(__jvm_test::DECLARATIONS)]
            #[linkme(crate = __jvm_test::linkme)]
            static DECLARATION: __jvm_test::Declaration = __jvm_test::Declaration {
                module: module_path!(),
                function: stringify!(#name),
                rule: #rule,
                file: file!(),
                line: line!(),
                bug: #bug,
                variants: &[#(#variants),*],
                expand: |#emit| { #matrix },
            };
        };
    }
}

/// A parameter may do all its work through the flags that it brings.
fn with_unused_parameters_allowed(function: &ItemFn, body: Body) -> ItemFn {
    let mut function = function.clone();
    if body == Body::Empty {
        function.attrs.push(parse_quote!(#[allow(dead_code)]));
    }
    for input in function.sig.inputs.iter_mut().skip(usize::from(body != Body::Empty)) {
        if let FnArg::Typed(parameter) = input {
            parameter.attrs.push(parse_quote!(#[allow(unused_variables)]));
        }
    }
    function
}

/// A local variable that no parameter of the case can shadow.
fn private_name(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// In a list, a bare `Variant` is short for `Type::Variant`.
fn axis_values(axis: &Axis, ty: &Type) -> TokenStream {
    let Expr::Array(list) = &axis.values else {
        let values = &axis.values;
        return quote!(#values);
    };
    let values = list.elems.iter().map(|value| match value {
        Expr::Path(path) if path.path.get_ident().is_some() => quote!(<#ty>::#path),
        other => quote!(#other),
    });
    quote!([#(#values),*])
}

fn instance(keys: &Keys, function: &Ident, shape: &Shape) -> TokenStream {
    let instance = private_name("instance");
    let setup = setup(keys, &quote!(#instance.setup));
    let names: Vec<&Ident> = shape.parameters.iter().map(|(name, _)| name).collect();
    let subject = private_name("subject");
    let call = quote_spanned!(function.span()=> move |#subject| #function(#subject, #(#names),*));
    let body = match shape.body {
        Body::Empty => quote!(),
        Body::Host => quote!(#instance.check_from_outside(#call);),
        Body::InJvm => quote!(#instance.check_from_inside(#call);),
    };
    let on_load = keys.on_load.iter();
    let parameters = keys.each.iter().map(|Axis { name, .. }| {
        quote_spanned!(name.span()=> #instance.add_parameter(stringify!(#name), #name);)
    });
    quote!({
        #[allow(unused_mut)]
        let mut #instance = __jvm_test::Instance::default();
        #setup
        #(#instance.run_on_load(#on_load);)*
        #body
        #(#parameters)*
        #instance
    })
}

fn setup(keys: &Keys, setup: &TokenStream) -> TokenStream {
    let requires = keys.requires.iter();
    let assumes = keys.assumes.iter();
    let guest = keys.guest.iter();
    let [args, flags, covers] = [&keys.args, &keys.flags, &keys.covers].map(|list| texts(list));
    let agents = keys.agents.iter().map(|agent| match agent {
        Expr::Lit(ExprLit { lit: Lit::Str(class), .. }) => {
            quote!(::jvm_conform_case::Agent::java(format!(#class)))
        }
        other => quote_spanned!(other.span()=> ::jvm_conform_case::Agent::from(#other)),
    });
    let capabilities = keys.capabilities.iter().map(|name| name.to_string());
    let generator = keys.generator.iter();
    let timeout = keys.timeout.iter();
    let exit = keys.exit.iter().map(|exit| match exit {
        Exit::Code(code) => quote!(Code(#code as i32)),
        Exit::Nonzero => quote!(Nonzero),
        Exit::Crash => quote!(Crash),
        Exit::Any => quote!(Any),
    });
    quote! {
        #(#setup.require(#requires);)*
        #(#setup.assumes.push(::jvm_conform_case::Assumption::#assumes);)*
        #(#setup.guest = Some(format!(#guest));)*
        #(#setup.args.extend(#args);)*
        #(#setup.flags.extend(#flags);)*
        #(#setup.covers.extend(#covers);)*
        #(#setup.agents.push(#agents);)*
        #(#setup.add_capability(#capabilities);)*
        #(#setup.generator = Some(#generator);)*
        #(#setup.timeout = ::std::time::Duration::from_secs(#timeout);)*
        #(#setup.exit = ::jvm_conform_case::Exit::#exit;)*
    }
}

/// Each item as an iterator of strings. A literal may name parameters: `"-Xmx{heap}m"`.
fn texts(items: &[Expr]) -> Vec<TokenStream> {
    let text = |item: &Expr| match item {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => quote!([format!(#text)]),
        other => quote_spanned!(other.span()=> ::jvm_conform_case::Words::words(&#other)),
    };
    items.iter().map(text).collect()
}
