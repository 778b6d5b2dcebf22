//! The flags under which the guest `support.Provoke` causes exactly the pauses that it names.
//! As a case's guest, it takes its steps as arguments: `Young`, `Full`, `Cycle` and `Mixed`.

use jvm_conform_case::Jvm;

/// A young generation that holds all of start-up, so that the guest causes every pause. It is for
/// Serial, Parallel, CMS and G1.
pub const HEAP: [&str; 4] = ["-Xms128m", "-Xmx128m", "-Xmn16m", "-XX:-DisableExplicitGC"];

/// Added to [`HEAP`] and G1, it makes `System.gc()` a concurrent cycle. JVMTI's
/// `ForceGarbageCollection` still causes a full pause.
pub const G1_CONCURRENT: [&str; 1] = ["-XX:+ExplicitGCInvokesConcurrent"];

/// Added to [`HEAP`] and G1, it also makes each pause tenure all survivors, and one mixed pause
/// evacuate all old regions that a cycle found to be mostly garbage.
pub const G1_MIXED: [&str; 8] = [
    G1_CONCURRENT[0],
    "-XX:G1HeapRegionSize=1m",
    "-XX:MaxTenuringThreshold=0",
    "-XX:MaxGCPauseMillis=5000",
    "-XX:G1HeapWastePercent=0",
    "-XX:G1MixedGCCountTarget=1",
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:G1OldCSetRegionThresholdPercent=100",
];

/// The JVM with only its quick compiler, if it has that. On a large machine, the buffers of that
/// compiler's many threads would take so much of the code cache that a collection starts.
pub fn lightly_compiling(jvm: &Jvm) -> Jvm {
    let flags = ["-Xmixed", "-XX:TieredStopAtLevel=1", "-XX:CICompilerCount=2"];
    jvm.flags(jvm.has("compiler.c1").then_some(flags))
}
