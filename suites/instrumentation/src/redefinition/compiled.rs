//! Compiled code that depends on the old version.

use crate::class_files::{Route, Versions};
use jvm_conform_case::prelude::*;

const CLASSES: [&str; 2] = ["InlinedCallees$Callee", "InlinedCallees$Contract"];
/// Each caller, and the version that is installed while it is compiled. For the first, a JVM may
/// simply drop all code.
const CALLERS: [(&str, &str); 4] =
    [("idle", "omega"), ("idle", "sigma"), ("active", "gamma"), ("looping", "delta")];
const CALLS: [&str; 5] = ["static", "virtual", "interface", "default", "method handle"];

#[derive(Clone, Copy, Debug)]
pub enum Compiler {
    C1,
    C2,
}

impl Parameter for Compiler {
    fn configure(self, setup: &mut Setup) {
        setup.require(format!("vm.hotspot & compiler.{}", self.label().to_lowercase()));
        setup.add_flags(match self {
            Self::C1 => ["-XX:+TieredCompilation", "-XX:TieredStopAtLevel=1"],
            Self::C2 => ["-XX:-TieredCompilation", "-XX:CompileThreshold=1000"],
        });
        setup.add_flags(["-Xbatch", "-XX:+PrintCompilation", "-XX:CompileCommand=quiet"]);
    }
}

const COMMANDS: [&str; 7] = [
    "compileonly,InlinedCallees*.*",
    "compileonly,java/lang/invoke/*.*",
    "exclude,InlinedCallees.main",
    "exclude,InlinedCallees.change",
    "dontinline,InlinedCallees.change",
    "inline,InlinedCallees.look",
    "inline,InlinedCallees$*.*",
];

/// Checks that a method has live code when the guest prints the `moment`. Returns what the compiler
/// logged since it made that code.
pub fn check_is_compiled<'a>(run: &'a Run, method: &str, moment: &str) -> Outcome<&'a str> {
    let Some((log, _)) = run.stdout.split_once(moment) else {
        fail!("the guest did not print {moment:?}");
    };
    let Some((_, since)) = log.rsplit_once(&format!("{method} ")) else {
        fail!("{method} was not compiled before {moment:?}");
    };
    let is_dropped = since.lines().next().is_some_and(|line| line.contains("made not entrant"));
    check!(!is_dropped, "the code of {method} was dropped before {moment:?}");
    Ok(since)
}

/// Once a method is replaced, each new call runs the new version, also where a compiler had inlined
/// the old one: into a caller that is idle, one that is on the stack, and a running loop. That
/// holds for static, virtual, interface, default and method handle calls.
#[jvm_test(
    guest = "InlinedCallees",
    agents = ["agents.Keeper"],
    flags = [
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:+PrintInlining",
        COMMANDS.map(|command| format!("-XX:CompileCommand={command}")),
    ],
    each(compiler = [C1, C2]),
    covers = [Route::METHODS],
)]
fn inlined_code_is_dropped(jvm: Jvm, compiler: Compiler) -> Outcome {
    let run = Versions::of(&jvm, &CLASSES, &CALLERS.map(|(_, version)| version))?.jvm.run()?;
    let mut stale = Vec::new();
    for (caller, version) in CALLERS {
        let method = format!("InlinedCallees::{caller}");
        let log = check_is_compiled(&run, &method, &format!("installing = {version}"))?;
        let is_inlined =
            |line: &str| line.contains("Callee::fixed") && line.contains("force inline");
        check!(log.lines().any(is_inlined), "{compiler:?} inlined nothing into {caller}");
        let seen = run.fact::<String>(&format!("after {version}"))?;
        let wrong = CALLS.iter().zip(seen.split(' ')).filter(|(_, word)| *word != version);
        stale.extend(wrong.map(|(call, _)| format!("{call} call in {caller}")));
    }
    check!(stale.is_empty(), "old code ran for [{}]", stale.join(", "));
    Ok(())
}
