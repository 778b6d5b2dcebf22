//! The methods of `Instrumentation` that only ask, and null arguments.

use crate::agent_kit::{NO_ARGUMENTS, keeper, play, require_agents};
use crate::redefinition::compiled::check_is_compiled;
use jvm_conform_case::prelude::*;

fn ask(jvm: &Jvm, scenario: &str) -> Outcome<Run> {
    play(jvm, &format!("queries.Classes.{scenario}"), NO_ARGUMENTS)
}

/// The list has each class, interface and array class once, of any loader and initialised or not.
/// It has no primitive type, no class that failed to load, and no old version of a changed class.
#[jvm_test(agents = [keeper()], covers = ["Instrumentation.getAllLoadedClasses"])]
fn all_loaded_classes_are_listed_once(jvm: Jvm) -> Outcome {
    let names = [
        "java.lang.Object",
        "java.lang.Runnable",
        "queries.Classes",
        "queries.Classes$Lazy",
        "made.Element",
        "[Lmade.Element;",
        "[[Lmade.Element;",
        "[Z",
        "[[J",
        "[[[J",
        "int",
        "void",
        "premain.Echo",
        "made.Broken",
        "agents.Specimen",
    ];
    let run = play(&jvm, "queries.Classes.loaded", names)?;
    jvm.snapshot(
        run.fact_table(["failure", "has the same objects", "duplicates"].iter().chain(&names)),
    )
}

/// A class is no longer listed once its loader has been collected, and having been listed does not
/// keep it alive.
#[jvm_test(
    requires = "gc.reclaims",
    assumes = [QuietHeap, NoOtherRetransformation],
    agents = [keeper()],
    covers = ["Instrumentation.getAllLoadedClasses"],
)]
fn unloaded_class_is_not_listed(jvm: Jvm) -> Outcome {
    let jvm = jvm.flags(["-XX:+ClassUnloading", "-XX:-DisableExplicitGC"]);
    ask(&jvm, "unloaded")?.check_facts(&[("collected", "true"), ("listed", "1 | 0")])
}

/// A loader has initiated what it defined, with the arrays of that, and what the JVM got from it by
/// name or by linking. Null stands for the bootstrap loader.
#[jvm_test(agents = [keeper()], covers = ["Instrumentation.getInitiatedClasses"])]
fn initiated_classes_are_those_asked_of_the_loader(jvm: Jvm) -> Outcome {
    let run = ask(&jvm, "initiated")?;
    jvm.snapshot(run.fact_table([
        "unused",
        "parent",
        "child",
        "system",
        "boot",
        "unlisted arrays",
        "duplicates",
    ]))
}

/// Primitive types and arrays are never modifiable, and an attempt to change one is refused. On
/// HotSpot each ordinary class is, and asking does not initialise it.
#[jvm_test(
    agents = [keeper()],
    covers = [
        "Instrumentation.isModifiableClass",
        "Instrumentation.retransformClasses",
        "Instrumentation.redefineClasses",
    ],
)]
fn primitives_and_arrays_are_not_modifiable(jvm: Jvm) -> Outcome {
    let run = ask(&jvm, "modifiable")?;
    if jvm.has("vm.hotspot") {
        let ordinary = ["Classes", "Lazy", "Runnable", "Deprecated", "State", "String"];
        run.check_facts(&ordinary.map(|name| (name, "true")))?;
    }
    for name in ["int", "void", "int[]", "Object[][]", "Classes[]"] {
        let refused = "UnmodifiableClassException";
        let (retransformed, redefined) =
            (format!("{name} retransformed"), format!("{name} redefined"));
        run.check_facts(&[(name, "false"), (&retransformed, refused), (&redefined, refused)])?;
    }
    Ok(())
}

/// Each method throws `NullPointerException` for a null that it does not allow. An empty array of
/// classes is allowed.
#[jvm_test(
    agents = [keeper()],
    covers = [
        "Instrumentation.addTransformer",
        "Instrumentation.removeTransformer",
        "Instrumentation.isModifiableClass",
        "Instrumentation.getObjectSize",
        "Instrumentation.appendToBootstrapClassLoaderSearch",
        "Instrumentation.appendToSystemClassLoaderSearch",
        "Instrumentation.setNativeMethodPrefix",
        "Instrumentation.redefineClasses",
        "Instrumentation.retransformClasses",
    ],
)]
fn null_is_refused(jvm: Jvm) -> Outcome {
    let calls = [
        "addTransformer",
        "addTransformer, incapable",
        "addTransformer, capable",
        "removeTransformer",
        "isModifiableClass",
        "getObjectSize",
        "appendToBootstrapClassLoaderSearch",
        "appendToSystemClassLoaderSearch",
        "setNativeMethodPrefix",
        "redefineClasses",
        "redefineClasses, element",
        "retransformClasses",
        "retransformClasses, element",
    ];
    let refused = calls.map(|call| (call, "NullPointerException"));
    let allowed = [("no definitions", "done"), ("no classes", "done")];
    ask(&jvm, "nulls")?.check_facts(&[&refused[..], &allowed].concat())
}

/// Each compiler has an intrinsic for `getObjectSize` from 16 on. The method gets code of its own.
const COMPILE_GET_OBJECT_SIZE: [&str; 3] = [
    "-XX:+PrintCompilation",
    "-XX:CompileCommand=compileonly,sun/instrument/InstrumentationImpl.getObjectSize*",
    "-XX:CompileCommand=exclude,queries/Sizes*.*",
];

/// On HotSpot, the size of an instance or an array is the number of bytes that its allocation
/// takes, in compiled code too.
#[jvm_test(
    requires = "vm.hotspot & flag.ObjectAlignmentInBytes & (jdk == 8 | module.jdk.management)",
    assumes = [PlatformCaller],
    guest = "queries.Sizes",
    agents = ["agents.Keeper"],
    flags = ["-Xmx64m"],
    each(tier = [Interpreted, C1, C2, Graal]),
    covers = ["Instrumentation.getObjectSize"],
)]
fn size_is_what_was_allocated(jvm: Jvm, tier: Tier) -> Outcome {
    // The intrinsics do their own rounding, which the default alignment would hardly test.
    let alignment = if tier == Tier::Interpreted { 8 } else { 16 };
    let jvm = jvm
        .with(require_agents)
        .flags((tier != Tier::Interpreted).then_some(COMPILE_GET_OBJECT_SIZE));
    let run = jvm.flags(format!("-XX:ObjectAlignmentInBytes={alignment}")).run()?;
    let (sizes, allocated) = (run.facts::<u64>("size")?, run.facts::<u64>("allocated")?);
    if allocated.first() == Some(&0) {
        skip!("this JVM's count of allocated bytes misses single objects");
    }
    check_eq!(sizes.len(), 43, "the number of shapes");
    for ((size, allocated), shape) in
        sizes.iter().zip(&allocated).zip(run.facts::<String>("shape")?)
    {
        check_eq!(size, allocated, "the size of {shape}");
        check_eq!(size % alignment, 0, "the size of {shape} modulo the alignment");
    }
    let counts_statics: bool = run.fact("statics count")?;
    jvm.observe("a class's size counts its static fields", counts_statics);
    // HotSpot keeps them in the class's object. The estimate may change, as it does in compiled code.
    check!(
        counts_statics || tier != Tier::Interpreted,
        "a class's size leaves out its static fields"
    );
    if tier != Tier::Interpreted {
        check_is_compiled(&run, "InstrumentationImpl::getObjectSize", "size = ")?;
    }
    Ok(())
}
