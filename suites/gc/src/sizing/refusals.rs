//! Settings that no heap can satisfy.

use jvm_conform_case::prelude::*;

/// The twin of a refusal: without the flaw, the JVM starts.
pub fn check_accepted(jvm: &Jvm, flags: &str) -> Outcome {
    jvm.flags(flags.split(' ').collect::<Vec<_>>()).run().map(drop)
}

/// The JVM ends before it runs any Java code, and its message has this word.
pub fn check_refused(jvm: &Jvm, flags: &str, word: &str) -> Outcome {
    let run = jvm.flags(flags.split(' ').collect::<Vec<_>>()).exit(Exit::Any).run()?;
    check!(run.exit_code != Some(0), "the JVM starts with {flags}");
    let message = run.jvm_output();
    check!(message.contains(word), "the refusal of {flags} does not say {word:?}: {message}");
    Ok(())
}

/// The JVM refuses a heap whose floor lies above its ceiling, or whose ceiling is below the
/// documented minimum.
#[jvm_test(
    each(gc = Collector::of_any_jvm()),
    covers = ["InitialHeapSize", "MinHeapSize", "MaxHeapSize"],
)]
fn impossible_heap_is_refused(jvm: Jvm, gc: Collector) -> Outcome {
    check_accepted(&jvm, "-Xms64m -Xmx128m")?;
    let mut settings = vec!["-Xms128m -Xmx64m"];
    if jvm.has("flag.MinHeapSize") {
        settings.push("-XX:MinHeapSize=128m -Xmx64m");
        settings.push("-XX:MinHeapSize=64m -XX:InitialHeapSize=32m -Xmx128m");
    }
    // Last, so that a known crash hides none of the others.
    settings.push("-Xmx1k");
    let word = if gc.is_of_openj9() { "-Xm" } else { "heap" };
    settings.into_iter().try_for_each(|setting| check_refused(&jvm, setting, word))
}

/// The JVM refuses a value outside a flag's documented range, and names the flag.
#[jvm_test(
    requires = "vm.hotspot & gc.serial",
    flags = ["-XX:+UseSerialGC"],
    covers = ["MinHeapFreeRatio", "MaxHeapFreeRatio", "MaxTenuringThreshold", "MaxMetaspaceSize"],
)]
fn value_out_of_range_is_refused(jvm: Jvm) -> Outcome {
    check_accepted(
        &jvm,
        "-XX:MinHeapFreeRatio=0 -XX:MaxHeapFreeRatio=100 -XX:MaxTenuringThreshold=15",
    )?;
    let refusals = [
        ("-XX:MaxHeapFreeRatio=101", "MaxHeapFreeRatio"),
        ("-XX:MinHeapFreeRatio=-1", "MinHeapFreeRatio"),
        ("-XX:MinHeapFreeRatio=60 -XX:MaxHeapFreeRatio=50", "MinHeapFreeRatio"),
        ("-XX:MaxTenuringThreshold=17", "MaxTenuringThreshold"),
        ("-XX:MaxMetaspaceSize=much", "MaxMetaspaceSize"),
        ("-XX:MaxDirectMemorySize=-1m", "MaxDirectMemorySize"),
        ("-Xmx64q", "-Xmx64q"),
    ];
    Findings::of(refusals, |(flags, name)| check_refused(&jvm, flags, name))
}

/// OpenJ9 ignores a misspelt `-XX` flag for the heap, unless it is told to refuse such flags.
#[jvm_test(requires = "vm.openj9", flags = ["-Xshareclasses:none"])]
fn unknown_flag_is_refused_on_request(jvm: Jvm) -> Outcome {
    const MISSPELT: &str = "-XX:MaxHeapSise=64m";
    check_accepted(&jvm, MISSPELT)?;
    check_refused(&jvm.flags("-XX:-IgnoreUnrecognizedXXColonOptions"), MISSPELT, MISSPELT)
}
