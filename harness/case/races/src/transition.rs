//! What the JVM goes through during a race, and what that asks of a launch.

use jvm_conform_base::prelude::*;

/// A change that the JVM goes through again and again, and that an operation can run into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transition {
    /// Each lap has a new subject, which starts and ends.
    ThreadLife,
    /// Each lap has a new virtual subject, which starts and ends.
    VirtualThreadLife,
    /// The subject and a peer are virtual, and yield, park and ask about each other.
    Mounting,
    /// Classes are loaded, linked, initialised and unloaded.
    ClassLife,
    /// Classes on the subject's stack are redefined and retransformed.
    Redefinition,
    /// The subject's methods are compiled and deoptimised.
    Compilation,
    /// Small and huge objects are collected, and the heap grows and shrinks.
    Collection,
    /// Monitors are contended, inflated and deflated.
    Inflation,
    /// The subject and its peers enter JNI critical regions.
    CriticalRegion,
    /// Environments with tags, storage and events are disposed of.
    EnvironmentEnd,
    /// The JVM halts, so a launch has one overlap.
    VmDeath,
    /// Another agent reads stacks, collects, walks the heap, retransforms and switches events.
    OtherOperations,
}

use Transition::*;

impl Transition {
    /// In the order of the grid's columns.
    pub const ALL: [Self; 12] = [
        ThreadLife,
        VirtualThreadLife,
        Mounting,
        ClassLife,
        Redefinition,
        Compilation,
        Collection,
        Inflation,
        CriticalRegion,
        EnvironmentEnd,
        VmDeath,
        OtherOperations,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            ThreadLife => "thread",
            VirtualThreadLife => "vthread",
            Mounting => "mount",
            ClassLife => "class",
            Redefinition => "redefine",
            Compilation => "compile",
            Collection => "gc",
            Inflation => "monitor",
            CriticalRegion => "critical",
            EnvironmentEnd => "env",
            VmDeath => "death",
            OtherOperations => "other",
        }
    }

    pub(crate) fn is_virtual(self) -> bool {
        matches!(self, VirtualThreadLife | Mounting)
    }

    pub(crate) fn is_thread_life(self) -> bool {
        matches!(self, ThreadLife | VirtualThreadLife)
    }

    pub(crate) fn peers(self) -> i32 {
        match self {
            ThreadLife | VirtualThreadLife | VmDeath => 0,
            CriticalRegion => 3,
            _ => 1,
        }
    }

    /// A step that takes milliseconds is met less often, whatever the operation asks for.
    pub(crate) fn most_overlaps(self) -> u64 {
        match self {
            Redefinition | Compilation | Collection | OtherOperations => 16,
            EnvironmentEnd => 30,
            _ => u64::MAX,
        }
    }

    pub(crate) fn capabilities(self) -> &'static [&'static str] {
        match self {
            Redefinition => &["can_redefine_classes", "can_retransform_classes"],
            Compilation => &["can_generate_compiled_method_load_events"],
            Collection => &["can_generate_garbage_collection_events"],
            EnvironmentEnd => &["can_tag_objects", "can_generate_method_entry_events"],
            OtherOperations => {
                &["can_tag_objects", "can_generate_method_entry_events", "can_retransform_classes"]
            }
            _ => &[],
        }
    }

    pub(crate) fn configure(self, setup: &mut Setup) {
        self.capabilities().iter().for_each(|can| setup.add_capability(can));
        match self {
            VirtualThreadLife => ThreadKind::Virtual.configure(setup),
            Mounting => {
                ThreadKind::Virtual.configure(setup);
                // A thread can be stopped at a return, and inlining leaves none inside their locks.
                let calls = "-XX:CompileCommand=dontinline,java/lang/Thread.*";
                setup.add_flags(["-XX:CompileCommand=quiet", calls]);
            }
            VmDeath => setup.assumes.push(Assumption::OwnJvm),
            Redefinition => setup.assumes.push(Assumption::NoObsoleteMethods),
            Compilation => {
                setup.require(format!("compiler.c1 | {}", jvm_conform_base::Tier::ANY_TOP));
                // Under -Xcomp, code that was discarded is not compiled again.
                setup.add_flags("-Xmixed");
                // OpenJ9 would else wait for thousands of calls, in each of many classes.
                let only_the_course = "-XX:CompileCommand=compileonly,races/*.*";
                setup.add_flags_where("vm.openj9", ["-XX:CompileThreshold=20", only_the_course]);
            }
            Collection => setup.add_flags(["-Xms16m", "-Xmn8m", "-Xmx256m"]),
            Inflation => {
                for flag in ["AsyncDeflationInterval", "GuaranteedAsyncDeflationInterval"] {
                    let flags = ["-XX:+UnlockDiagnosticVMOptions", &format!("-XX:{flag}=1")];
                    setup.add_flags_where(format!("flag.{flag}"), flags);
                }
            }
            _ => {}
        }
    }
}
