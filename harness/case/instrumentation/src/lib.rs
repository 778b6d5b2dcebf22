//! What suites about instrumentation declare.

mod truffle;

pub use truffle::{GRAAL, TRUFFLE, TRUFFLE_RUNTIME};

/// The title under which [`METHODS`] are counted.
pub const TITLE: &str = "java.lang.instrument methods";

/// The methods of `java.lang.instrument`. Overloads count as one.
pub const METHODS: &[&str] = &[
    "ClassFileTransformer.transform",
    "Instrumentation.addTransformer",
    "Instrumentation.appendToBootstrapClassLoaderSearch",
    "Instrumentation.appendToSystemClassLoaderSearch",
    "Instrumentation.getAllLoadedClasses",
    "Instrumentation.getInitiatedClasses",
    "Instrumentation.getObjectSize",
    "Instrumentation.isModifiableClass",
    "Instrumentation.isModifiableModule",
    "Instrumentation.isNativeMethodPrefixSupported",
    "Instrumentation.isRedefineClassesSupported",
    "Instrumentation.isRetransformClassesSupported",
    "Instrumentation.redefineClasses",
    "Instrumentation.redefineModule",
    "Instrumentation.removeTransformer",
    "Instrumentation.retransformClasses",
    "Instrumentation.setNativeMethodPrefix",
];
