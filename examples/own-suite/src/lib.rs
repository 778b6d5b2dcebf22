//! Checks what is not jvm-conform's: an agent in Java, one in C, and code that needs a library.

mod java_agent;
mod native_agent;
mod rewriting;

use jvm_conform_case::Specification;

jvm_conform_case::suite!(
    libraries = [rewriting::ASM],
    specifications = [Specification { title: "Rewriter", items: || vec!["Rewriter.copy"] }],
    shared_topics = ["rewriting"],
);
