//! Compiled code that depends on the old version.

use crate::class_files::{Route, Versions};
use jvm_conform_case::prelude::*;

const CLASSES: [&str; 2] = ["InlinedCallees$Callee", "InlinedCallees$Contract"];
/// Each caller, and the version that is installed while it is compiled. For the first, a JVM may
/// simply drop all code.
const CALLERS: [(&str, &str); 4] =
    [("idle", "omega"), ("idle", "sigma"), ("active", "gamma"), ("looping", "delta")];
const CALLS: [&str; 5] = ["static", "virtual", "interface", "default", "method handle"];

/// The flags that log what a tier compiles, and keep it to the classes nested in the guest.
pub fn compile_only_nested(tier: Tier, guest: &str) -> Option<[String; 2]> {
    let exclusion = format!("-XX:CompileCommand=exclude,{guest}.*");
    (tier != Tier::Interpreted).then(|| ["-XX:+PrintCompilation".to_owned(), exclusion])
}

const COMMANDS: [&str; 6] = [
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
        Failure::skip(format_args!("the log shows no live code of {method} at {moment:?}"))
    })
}

/// Once a method is replaced, each new call runs the new version, also where a compiler had inlined
/// the old one: into a caller that is idle, one that is on the stack, and a running loop. That
/// holds for static, virtual, interface, default and method handle calls.
#[jvm_test(
    requires = "vm.hotspot",
    assumes = [NoOtherTransformer],
    guest = "InlinedCallees",
    agents = ["agents.Keeper"],
    flags = [
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:+PrintCompilation",
        "-XX:+PrintInlining",
        COMMANDS.map(|command| format!("-XX:CompileCommand={command}")),
    ],
    each(tier = [WarmC1, WarmC2]),
    covers = [Route::METHODS],
)]
fn inlined_code_is_dropped(jvm: Jvm, tier: Tier) -> Outcome {
    let run = Versions::of(&jvm, &CLASSES, &CALLERS.map(|(_, version)| version))?.jvm.run()?;
    Findings::of(CALLERS, |(caller, version)| {
        let method = format!("InlinedCallees::{caller}");
        let log = check_is_compiled(&run, &method, &format!("installing = {version}"))?;
        let is_inlined =
            |line: &str| line.contains("Callee::fixed") && line.contains("force inline");
        if !log.lines().any(is_inlined) {
            let doubt = format!("the log shows nothing that {tier:?} inlined into {caller}");
            return Err(Failure::harness(doubt));
        }
        let seen = run.fact::<String>(&format!("after {version}"))?;
        Findings::of(CALLS.iter().zip(seen.split(' ')), |(call, word)| {
            check!(word == version, "old code ran for the {call} call in {caller}");
            Ok(())
        })
    })
}
