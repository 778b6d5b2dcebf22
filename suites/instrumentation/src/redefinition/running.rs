//! What a running program keeps across a new version, and where it meets the new code.

use crate::class_files::{Route, Versions};
use jvm_conform_case::prelude::*;

/// A frame that is active goes on in its own version, with its constants, locals and handlers, in
/// any thread and across further versions and collections. What it calls is of the latest version.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "ActiveFrames",
    agents = ["agents.Keeper"],
    covers = [Route::METHODS],
)]
fn active_frames_go_on_in_old_code(jvm: Jvm) -> Outcome {
    let run = Versions::of(&jvm, &["ActiveFrames$Target"], &["omega", "gamma"])?
        .jvm
        .flags("-Xint")
        .run()?;
    let frames =
        [("inner", "gamma"), ("middle", "omega"), ("outer", "alpha"), ("other thread", "alpha")];
    for (frame, own) in frames {
        let expected = format!("constant {own}, call gamma, lambda gamma, handler {own} 1");
        check_eq!(run.facts::<String>(frame)?.join(", "), expected, "what the frame `{frame}` saw");
    }
    Ok(())
}

/// Static and instance fields, identity hashes and locks stay as they were, and no initialiser
/// runs. A class that was not initialised later runs the new initialiser, and one that is being
/// initialised finishes the old one.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "KeptState",
    agents = ["agents.Keeper"],
    args = ["{route:?}"],
    each(route = Route::BOTH),
)]
fn state_is_kept(jvm: Jvm, route: Route) -> Outcome {
    let classes = ["KeptState$Target", "KeptState$Untouched", "KeptState$Midway"];
    let run = Versions::of(&jvm, &classes, &["omega"])?.jvm.flags("-Xint").run()?;
    jvm.common_snapshot(run.fact_table([
        "initialiser",
        "statics",
        "old instance",
        "new instance",
        "locks are held",
        "hashes are kept",
        "midway",
    ]))
}

#[derive(Clone, Copy, Debug)]
enum Links {
    Calls,
    Reflection,
}

impl Parameter for Links {}

/// Subclasses, default methods, reflection objects, method handles and lambdas that were made and
/// used before a new version run the new code, and annotations that were read before are then
/// read as the new version has them.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "EarlierLinks",
    agents = ["agents.Keeper"],
    args = ["{links:?}"],
    flags = ["-Xint"],
    each(links = [Calls, Reflection]),
    covers = [Route::METHODS],
)]
fn earlier_links_reach_the_new_version(jvm: Jvm, links: Links) -> Outcome {
    let classes = ["EarlierLinks$Base", "EarlierLinks$Contract"];
    let run = Versions::of(&jvm, &classes, &["omega", "gamma"])?.jvm.run()?;
    Findings::of(["alpha", "omega", "gamma"], |version| {
        let seen = run.facts::<String>(version)?;
        check!(!seen.is_empty(), "the guest has no links for {links:?}");
        Findings::of(seen, |link| {
            let is_new = link.ends_with(&format!(": {version} {version}"));
            check!(is_new, "{link}, expected {version}");
            Ok(())
        })
    })
}
