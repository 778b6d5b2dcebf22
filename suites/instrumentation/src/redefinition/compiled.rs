//! Compiled code that depends on the old version.

use crate::class_files::{Route, Versions};
use jvm_conform_case::prelude::*;

const CLASSES: [&str; 2] = ["InlinedCallees$Callee", "InlinedCallees$Contract"];
/// Each caller, and the version that is installed while it is compiled.
const CALLERS: [(&str, &str); 3] = [("idle", "omega"), ("active", "gamma"), ("looping", "delta")];

#[derive(Clone, Copy, Debug)]
enum Compiler {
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
        setup.add_flags(["-Xbatch", "-XX:+PrintCompilation"]);
        setup.add_flags(["-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintInlining"]);
        let commands = [
            "quiet",
            "compileonly,InlinedCallees*.*",
            "compileonly,java/lang/invoke/*.*",
            "exclude,InlinedCallees.main",
            "exclude,InlinedCallees.change",
            "dontinline,InlinedCallees.change",
            "inline,InlinedCallees.look",
            "inline,InlinedCallees$*.*",
        ];
        setup.add_flags(commands.map(|command| format!("-XX:CompileCommand={command}")));
    }
}

/// The compiler's log before the change must end with live code for the caller, with a callee in it.
fn check_is_compiled(run: &Run, caller: &str, version: &str) -> Outcome {
    let Some((log, _)) = run.stdout.split_once(&format!("installing = {version}")) else {
        fail!("the guest did not install {version}");
    };
    let Some((_, since)) = log.rsplit_once(&format!("InlinedCallees::{caller} ")) else {
        fail!("{caller} was not compiled");
    };
    let (own_line, inlining) = since.split_once('\n').unwrap_or((since, ""));
    check!(!own_line.contains("made "), "the code of {caller} was dropped before the change");
    let is_inlined = |line: &str| line.contains("Callee::fixed") && line.contains("force inline");
    check!(inlining.lines().any(is_inlined), "nothing was inlined into {caller}");
    Ok(())
}

/// Once a method is replaced, each new call runs the new version, also where a compiler had inlined
/// the old one: into a caller that is idle, one that is on the stack, and a running loop. That
/// holds for static, virtual, interface, default and method handle calls.
#[jvm_test(
    guest = "InlinedCallees",
    agents = ["Handle"],
    each(compiler = [C1, C2]),
    covers = [Route::METHODS],
)]
fn inlined_code_is_dropped(jvm: Jvm, compiler: Compiler) -> Outcome {
    let run = Versions::of(&jvm, &CLASSES, &CALLERS.map(|(_, version)| version))?.jvm.run()?;
    for (caller, version) in CALLERS {
        check_is_compiled(&run, caller, version)?;
        let seen = run.fact::<String>(caller)?;
        check_eq!(seen, [version; 5].join(" "), "what {caller} got under {compiler:?}");
    }
    Ok(())
}
