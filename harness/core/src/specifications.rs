//! The specifications whose items `covers` can name, and against which coverage is counted.

use jvm_conform_case::agent::events::EVENTS;
use jvm_conform_case::agent::sys::FUNCTIONS;

/// The heading of covered items that belong to none of them.
pub const OTHER_ITEMS: &str = "Flags and Java methods";

/// Overloads count as one.
const INSTRUMENT_METHODS: [&str; 17] = [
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

/// Each title with its items.
pub fn all() -> Vec<(&'static str, Vec<&'static str>)> {
    vec![
        ("JVMTI functions", FUNCTIONS.iter().map(|function| function.name).collect()),
        ("JVMTI events", EVENTS.iter().map(|event| event.name).collect()),
        ("java.lang.instrument methods", INSTRUMENT_METHODS.to_vec()),
    ]
}
