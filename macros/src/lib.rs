//! The `#[jvm_test]` attribute: parse, validate, render.

mod parse;
mod render;
mod validate;

use proc_macro::TokenStream;
use quote::quote;

/// Declares a conformance case. `docs/writing-a-case.md` lists the keys.
#[proc_macro_attribute]
pub fn jvm_test(attribute: TokenStream, item: TokenStream) -> TokenStream {
    let function = syn::parse_macro_input!(item as syn::ItemFn);
    let mut mistakes = Mistakes::default();
    let keys = parse::keys(attribute.into(), &mut mistakes);
    let shape = validate::case(&keys, &function, &mut mistakes);
    match mistakes.0 {
        None => render::case(&keys, &function, &shape).into(),
        Some(errors) => {
            // The function stays, so that its imports are not reported as unused as well.
            let errors = errors.into_compile_error();
            quote!(#errors #[allow(dead_code, unused_variables)] #function).into()
        }
    }
}

/// Collects errors so that one compilation reports them all.
#[derive(Default)]
struct Mistakes(Option<syn::Error>);

impl Mistakes {
    fn push(&mut self, error: syn::Error) {
        match &mut self.0 {
            Some(errors) => errors.combine(error),
            None => self.0 = Some(error),
        }
    }

    fn at(&mut self, tokens: impl quote::ToTokens, message: impl std::fmt::Display) {
        self.push(syn::Error::new_spanned(tokens, message));
    }
}
