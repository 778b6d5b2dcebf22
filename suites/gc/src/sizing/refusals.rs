//! Settings that no heap can satisfy.

use jvm_conform_case::prelude::*;

/// The JVM ends before it runs any Java code, and its message has this word.
pub fn check_refused(jvm: &Jvm, flags: &str, word: &str) -> Outcome {
    let run = jvm.flags(flags.split(' ').collect::<Vec<_>>()).exit(Exit::Any).run()?;
    check!(run.exit_code != Some(0), "the JVM starts with {flags}");
    let message = run.jvm_output();
    check!(message.contains(word), "the refusal of {flags} does not say {word:?}: {message}");
    Ok(())
}

/// Under each collector, the JVM refuses a heap whose floor lies above its ceiling, or whose
/// ceiling is below the documented 2 MB.
#[jvm_test(requires = "vm.hotspot", covers = ["InitialHeapSize", "MinHeapSize", "MaxHeapSize"])]
fn impossible_heap_is_refused(jvm: Jvm) -> Outcome {
    for gc in Collector::ALL.into_iter().filter(|gc| jvm.has(&gc.capability())) {
        let mut settings = vec!["-Xms128m -Xmx64m", "-Xmx1k"];
        if jvm.has("flag.MinHeapSize") {
            settings.push("-XX:MinHeapSize=128m -Xmx64m");
            settings.push("-XX:MinHeapSize=64m -XX:InitialHeapSize=32m -Xmx128m");
        }
        for setting in settings {
            check_refused(&jvm, &format!("{} {setting}", gc.flags().join(" ")), "heap")?;
        }
    }
    Ok(())
}

/// The JVM refuses a value outside a flag's documented range, and names the flag.
#[jvm_test(
    requires = "gc.serial",
    flags = ["-XX:+UseSerialGC"],
    covers = ["MinHeapFreeRatio", "MaxHeapFreeRatio", "MaxTenuringThreshold", "MaxMetaspaceSize"],
)]
fn value_out_of_range_is_refused(jvm: Jvm) -> Outcome {
    for (flags, name) in [
        ("-XX:MaxHeapFreeRatio=101", "MaxHeapFreeRatio"),
        ("-XX:MinHeapFreeRatio=-1", "MinHeapFreeRatio"),
        ("-XX:MinHeapFreeRatio=60 -XX:MaxHeapFreeRatio=50", "MinHeapFreeRatio"),
        ("-XX:MaxTenuringThreshold=17", "MaxTenuringThreshold"),
        ("-XX:MaxMetaspaceSize=much", "MaxMetaspaceSize"),
        ("-XX:MaxDirectMemorySize=-1m", "MaxDirectMemorySize"),
        ("-Xmx64q", "-Xmx64q"),
    ] {
        check_refused(&jvm, flags, name)?;
    }
    Ok(())
}
