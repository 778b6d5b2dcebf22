//! The flags that end the JVM or run a command when it is out of memory.

use super::{LINKS_IN_FULL_HEAP, SMALL_HEAP, plain};
use jvm_conform_case::prelude::*;

/// A kind of `OutOfMemoryError` that the JVM throws, as the guest `Shortages` names it.
#[derive(Clone, Copy, Debug)]
enum Shortage {
    Heap,
    ArrayLimit,
    Metaspace,
}

impl Parameter for Shortage {
    fn configure(self, setup: &mut Setup) {
        setup.add_flags(matches!(self, Self::Metaspace).then_some("-XX:MaxMetaspaceSize=10m"));
    }
}

impl Shortage {
    fn error(self) -> &'static str {
        match self {
            Self::Heap => "Java heap space",
            Self::ArrayLimit => "Requested array size exceeds VM limit",
            Self::Metaspace => "Metaspace",
        }
    }
}

/// The guest survives an error that it throws itself, but gets no further than the shortage.
fn run_until_ended_by(jvm: &Jvm, shortage: Shortage) -> Outcome<Run> {
    let name = format!("{shortage:?}");
    let run = plain(jvm).flags(SMALL_HEAP).args(["Thrown", &name]).run()?;
    check_eq!(run.facts::<String>("causing")?, ["Thrown", &name]);
    check_eq!(run.facts::<String>("error")?, ["thrown by the guest"], "what the guest caught");
    Ok(run)
}

/// With `ExitOnOutOfMemoryError`, the JVM exits at the first error that it throws, before the guest
/// can catch it, and says which. An error that Java code throws does not count.
#[jvm_test(
    requires = "gc.g1 & flag.ExitOnOutOfMemoryError",
    assumes = [NoOtherJavaCode, NoOtherRetransformation],
    guest = "out_of_memory.Shortages",
    flags = ["-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError"],
    exit = nonzero,
    each(shortage = [Heap, ArrayLimit, Metaspace]),
    covers = ["ExitOnOutOfMemoryError"],
)]
fn exit_comes_before_the_handler(jvm: Jvm, shortage: Shortage) -> Outcome {
    let run = run_until_ended_by(&jvm, shortage)?;
    check_contains!(run.jvm_output(), format!("OutOfMemoryError: {}", shortage.error()));
    jvm.observe("exit code", run.exit_code.unwrap_or(-1));
    Ok(())
}

/// With `CrashOnOutOfMemoryError`, the JVM aborts instead, and writes an error log that says why.
#[jvm_test(
    requires = "gc.g1 & flag.CrashOnOutOfMemoryError",
    assumes = [NoOtherJavaCode, NoOtherRetransformation],
    guest = "out_of_memory.Shortages",
    flags = ["-XX:+UseG1GC", "-XX:+CrashOnOutOfMemoryError", "-XX:ErrorFile=error.log"],
    exit = crash,
    covers = ["CrashOnOutOfMemoryError"],
)]
fn crash_leaves_an_error_log(jvm: Jvm) -> Outcome {
    let no_core = jvm.has("flag.CreateCoredumpOnCrash").then_some("-XX:-CreateCoredumpOnCrash");
    let log = run_until_ended_by(&jvm.flags(no_core), Shortage::Heap)?.file("error.log")?;
    check_contains!(log, Shortage::Heap.error());
    Ok(())
}

/// The commands of `OnOutOfMemoryError` run in order, at the first error that the JVM throws and
/// at no other, with `%p` as its process id. The guest then goes on.
#[jvm_test(
    requires = "gc.g1 & (os.linux | os.macos)",
    assumes = [NoOtherJavaCode, NoOtherRetransformation],
    guest = "out_of_memory.Shortages",
    args = ["Thrown", "Heap", "LargeArray", "Heap"],
    flags = ["-XX:+UseG1GC", "-XX:OnOutOfMemoryError=echo ran %p; echo ran under $PPID"],
    covers = ["OnOutOfMemoryError"],
)]
fn commands_run_once(jvm: Jvm) -> Outcome {
    let run = plain(&jvm).flags(SMALL_HEAP).run()?;
    check_eq!(run.facts::<String>("survived")?.len(), 4, "the number of errors survived");
    let lines: Vec<&str> = run.stdout.lines().collect();
    let ran: Vec<&str> = lines.iter().filter_map(|line| line.strip_prefix("ran ")).collect();
    check_eq!(ran.len(), 2, "the number of commands that ran");
    check_eq!(ran[1], format!("under {}", ran[0]), "the second command's parent");
    let before = lines.iter().take_while(|line| !line.starts_with("ran "));
    let errors_before = before.filter(|line| line.contains("causing = ")).count();
    check_eq!(errors_before, 2, "the number of the error at which the commands ran");
    Ok(())
}

/// Epsilon fails when its heap is used up, and the three flags then work as with any collector
/// (JEP 318): the heap is dumped, then the command runs, and then the JVM exits.
#[jvm_test(
    assumes = [NoOtherJavaCode, NoOtherRetransformation],
    guest = "out_of_memory.Shortages",
    requires = "gc.epsilon & flag.ExitOnOutOfMemoryError & (os.linux | os.macos)",
    flags = [
        Collector::Epsilon.flags(),
        "-XX:+ExitOnOutOfMemoryError", "-XX:+HeapDumpOnOutOfMemoryError",
        "-XX:HeapDumpPath=heap.hprof", "-XX:OnOutOfMemoryError=test -s heap.hprof && echo > seen",
    ],
    exit = nonzero,
    covers = ["ExitOnOutOfMemoryError", "HeapDumpOnOutOfMemoryError", "OnOutOfMemoryError"],
)]
fn dump_and_command_precede_the_exit(jvm: Jvm) -> Outcome {
    let run = run_until_ended_by(&jvm, Shortage::Heap)?;
    check!(run.directory.join("seen").exists(), "the command did not run, or found no dump");
    let links = super::dumps::links_in(&run.directory.join("heap.hprof"))?;
    check_within!(links, LINKS_IN_FULL_HEAP, "the number of dumped links");
    Ok(())
}
