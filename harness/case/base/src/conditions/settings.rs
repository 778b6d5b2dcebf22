//! Conditions that are settings of the JVM, mostly flags.

use crate::{Assumption, Collector, Condition, Parameter, Provision, Setup, Tier, platform};

macro_rules! parameter {
    ($name:literal, $about:literal, $value:expr) => {
        Condition::setting($name, $about, |setup| $value.configure(setup))
    };
}

macro_rules! flags {
    ($name:literal, $about:literal, $requirement:literal, $($flag:literal),+) => {
        Condition::setting($name, $about, |setup| {
            setup.require($requirement);
            setup.add_flags(["-XX:+UnlockDiagnosticVMOptions", "-XX:+UnlockExperimentalVMOptions"]);
            setup.add_flags([$($flag),+]);
        })
    };
}

/// The harness's native methods too, since a compiled call of one has a frame of another kind.
fn compile(tier: Tier, setup: &mut Setup) {
    tier.configure(setup);
    setup.add_flags("-XX:CompileCommand=compileonly,conform/Agent.*");
}

fn has_no_code_to_choose(setup: &Setup) -> Option<&'static str> {
    match setup.flags.iter().any(|flag| flag.starts_with("-XX:CompileCommand=compileonly")) {
        true => Some("it says itself what is compiled"),
        false => setup.guest.is_none().then_some("it has no guest"),
    }
}

fn needs_real_cores(setup: &Setup) -> Option<&'static str> {
    let is_real_time = Collector::Metronome.is_selected_by(&setup.flags);
    is_real_time.then_some("Metronome refuses more threads than the machine has cores")
}

fn chooses_an_archive(setup: &Setup) -> Option<&'static str> {
    let chooses = setup.flags.iter().any(|flag| flag.starts_with("-Xshare:"));
    chooses.then_some("an AOT cache does not go with -Xshare")
}

pub(super) const CONDITIONS: &[Condition] = &[
    parameter!("serial", "The serial collector", Collector::Serial),
    parameter!("parallel", "The parallel collector", Collector::Parallel),
    parameter!("g1", "G1", Collector::G1),
    parameter!("cms", "The concurrent mark-sweep collector", Collector::Cms),
    parameter!("shenandoah", "Shenandoah", Collector::Shenandoah),
    parameter!(
        "generational-shenandoah",
        "Shenandoah with generations",
        Collector::GenerationalShenandoah
    ),
    parameter!("z", "ZGC in the release's default mode", Collector::Z),
    parameter!("generational-z", "ZGC with generations", Collector::GenerationalZ),
    parameter!("epsilon", "The collector that reclaims nothing", Collector::Epsilon),
    parameter!("gencon", "OpenJ9's generational policy", Collector::Gencon),
    parameter!("optthruput", "OpenJ9's policy that only stops the world", Collector::OptThruput),
    parameter!("optavgpause", "OpenJ9's policy that marks concurrently", Collector::OptAvgPause),
    parameter!("balanced", "OpenJ9's policy with regions", Collector::Balanced),
    parameter!("metronome", "OpenJ9's real-time policy", Collector::Metronome),
    parameter!("nogc", "OpenJ9's policy that reclaims nothing", Collector::NoGc),
    parameter!("interpreter", "No code is compiled", Tier::Interpreted),
    Condition::setting("c1", "C1 compiles the guest's methods at their first call", |setup| {
        compile(Tier::C1, setup)
    })
    .unless(has_no_code_to_choose),
    Condition::setting("c2", "C2 compiles the guest's methods at their first call", |setup| {
        compile(Tier::C2, setup)
    })
    .unless(has_no_code_to_choose),
    Condition::setting(
        "graal",
        "Graal compiles the guest's methods at their first call",
        |setup| compile(Tier::Graal, setup),
    )
    .unless(has_no_code_to_choose),
    Condition::setting(
        "j9-jit",
        "OpenJ9 compiles the guest's methods at their first call",
        |setup| compile(Tier::J9Jit, setup),
    )
    .unless(has_no_code_to_choose),
    flags!(
        "j9-check-jni",
        "OpenJ9 checks each JNI call",
        "vm.openj9",
        "-Xcheck:jni:noadvice,nowarn"
    ),
    flags!("no-cds", "No classes come from an archive", "vm.hotspot", "-Xshare:off"),
    flags!(
        "app-cds",
        "The guests come from an application archive",
        "vm.hotspot & jdk >= 11",
        "-Xshare:auto"
    )
    .provided_with(Provision::ClassArchive),
    flags!("aot-cache", "The guests come from an AOT cache", "flag.AOTCache", "-XX:AOTMode=auto")
        .provided_with(Provision::AotCache)
        .unless(chooses_an_archive)
        .breaking(&[Assumption::LoadsOnUse]),
    Condition::setting("shared-classes", "Classes come from OpenJ9's shared cache", |setup| {
        setup.require("vm.openj9");
        setup.add_flags("-Xnoaot");
    })
    .provided_with(Provision::SharedClasses),
    Condition::setting("j9-aot", "Compiled code comes from that cache too", |setup| {
        setup.require("compiler.j9");
    })
    .provided_with(Provision::SharedCode),
    flags!(
        "compact-headers",
        "Objects have compact headers",
        "flag.UseCompactObjectHeaders",
        "-XX:+UseCompactObjectHeaders"
    ),
    flags!(
        "wide-pointers",
        "References take 8 bytes",
        "flag.UseCompressedOops",
        "-XX:-UseCompressedOops"
    ),
    flags!("no-tlab", "Threads have no allocation buffers", "flag.UseTLAB", "-XX:-UseTLAB"),
    flags!(
        "monitor-locking",
        "Each lock is an inflated monitor",
        "flag.LockingMode",
        "-XX:LockingMode=0"
    ),
    flags!(
        "stack-locking",
        "Locks are records on the stack",
        "flag.LockingMode",
        "-XX:LockingMode=1"
    ),
    flags!(
        "lightweight-locking",
        "Each thread lists its locks",
        "flag.LockingMode",
        "-XX:LockingMode=2"
    ),
    flags!(
        "biased-locking",
        "Locks are biased from the start",
        "flag.UseBiasedLocking",
        "-XX:+UseBiasedLocking",
        "-XX:BiasedLockingStartupDelay=0"
    ),
    flags!(
        "eager-deflation",
        "Idle monitors are deflated at once",
        "flag.GuaranteedAsyncDeflationInterval",
        "-XX:GuaranteedAsyncDeflationInterval=1"
    ),
    flags!(
        "one-core",
        "The JVM counts one processor",
        "flag.ActiveProcessorCount",
        "-XX:ActiveProcessorCount=1"
    ),
    flags!(
        "many-cores",
        "The JVM counts 32 processors",
        "flag.ActiveProcessorCount",
        "-XX:ActiveProcessorCount=32"
    )
    .unless(needs_real_cores),
    flags!(
        "verify-heap",
        "HotSpot verifies the heap around each collection",
        "flag.VerifyAfterGC",
        "-XX:+VerifyBeforeGC",
        "-XX:+VerifyAfterGC"
    ),
    flags!(
        "verify-classes",
        "The JDK's own classes are verified too",
        "flag.BytecodeVerificationLocal",
        "-XX:+BytecodeVerificationLocal",
        "-XX:+BytecodeVerificationRemote"
    ),
    flags!("check-jni", "HotSpot checks each JNI call", "flag.CheckJNICalls", "-XX:+CheckJNICalls"),
    flags!(
        "safepoints",
        "A safepoint comes each millisecond",
        "flag.SafepointALot",
        "-XX:+SafepointALot",
        "-XX:GuaranteedSafepointInterval=1"
    ),
    flags!(
        "track-memory",
        "Native memory is tracked in detail",
        "flag.NativeMemoryTracking",
        "-XX:NativeMemoryTracking=detail"
    ),
    Condition::setting(
        "dirty-memory",
        "Native memory holds garbage when it is new, and again once it is freed",
        |setup| {
            setup.require("os.linux");
            let (name, value) = platform::DIRTY_MALLOC;
            setup.environment.push((name.to_owned(), value.to_owned()));
        },
    )
    .breaking(&[Assumption::LazyMemory]),
    flags!(
        "logging",
        "JVMTI, redefinition, classes, threads and collections are logged",
        "vm.hotspot & jdk >= 11",
        "-Xlog:jvmti*=trace,redefine*=trace,class*=debug,thread*=debug,safepoint*=debug,gc*=debug:file=condition.log::filecount=1,filesize=4m"
    ),
];
