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
        // With `-Xmixed` the gate skips the case under `-Xcomp`, which does not compile again.
        setup.add_flags([
            "-Xmixed",
            "-Xbatch",
            "-XX:+PrintCompilation",
            "-XX:CompileCommand=quiet",
        ]);
    }
}

/// How the classes run that are nested in the guest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Execution {
    Interpreted,
    /// After a warm-up, since `-Xcomp` does not compile a method again that was retransformed.
    C2,
}

impl Parameter for Execution {
    fn configure(self, setup: &mut Setup) {
        match self {
            Self::Interpreted => Tier::Interpreted.configure(setup),
            Self::C2 => {
                Compiler::C2.configure(setup);
                let guest = setup.guest.as_deref().unwrap_or_default();
                setup.add_flags(format!("-XX:CompileCommand=compileonly,{guest}$*.*"));
            }
        }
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

/// Confirms that a method has live code when the guest prints the `moment`. Returns what the
/// compiler logged since it made that code. No JVM promises to compile, so a case that cannot
/// confirm this has no verdict.
pub fn check_is_compiled<'a>(run: &'a Run, method: &str, moment: &str) -> Outcome<&'a str> {
    let Some((log, _)) = run.stdout.split_once(moment) else {
        fail!("the guest did not print {moment:?}");
    };
    let is_live = |since: &&str| !since.lines().next().unwrap_or("").contains("made not entrant");
    let since = log.rsplit_once(&format!("{method} ")).map(|(_, since)| since).filter(is_live);
    since.ok_or_else(|| {
        Failure::harness(format_args!("the log shows no live code of {method} at {moment:?}"))
    })
}

/// Once a method is replaced, each new call runs the new version, also where a compiler had inlined
/// the old one: into a caller that is idle, one that is on the stack, and a running loop. That
/// holds for static, virtual, interface, default and method handle calls.
#[jvm_test(
    assumes = [NoOtherTransformer],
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
    Findings::of(CALLERS, |(caller, version)| {
        let method = format!("InlinedCallees::{caller}");
        let log = check_is_compiled(&run, &method, &format!("installing = {version}"))?;
        let is_inlined =
            |line: &str| line.contains("Callee::fixed") && line.contains("force inline");
        if !log.lines().any(is_inlined) {
            let doubt = format!("the log shows nothing that {compiler:?} inlined into {caller}");
            return Err(Failure::harness(doubt));
        }
        let seen = run.fact::<String>(&format!("after {version}"))?;
        Findings::of(CALLS.iter().zip(seen.split(' ')), |(call, word)| {
            check!(word == version, "old code ran for the {call} call in {caller}");
            Ok(())
        })
    })
}
