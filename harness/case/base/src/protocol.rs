//! The variables, options and texts through which the harness and a JVM under test talk.

use std::ffi::CStr;

/// `conform.Report` puts this before each line of `System.out`, to tell it from the JVM's own.
pub const GUEST_PREFIX: &str = "guest| ";

/// The last parameter in the name of a case's twin on virtual threads.
pub const TWIN_LABEL: &str = "thread=Virtual";

/// Starts the options of a JVM that cases will share. Their capabilities follow, parted by commas.
pub const SHARED_OPTION: &str = "shared=";
/// Starts the options of a case's own agent if that is attached.
pub const LATE_OPTION: &str = "late=";
/// Starts the options of an agent that has only conditions to run, beside a user's program.
pub const BESIDE_OPTION: &str = "beside=";

/// The variable that has the agent only report its own start and end.
pub const WITNESS_VARIABLE: &str = "JVM_CONFORM_WITNESS";

/// The variable that tells the agent the seed and the conditions, parted by commas.
pub const UNDER_VARIABLE: &str = "JVM_CONFORM_UNDER";
/// The variable that names the folder of [`Provision::ChangedGuests`](crate::Provision).
pub const CHANGED_VARIABLE: &str = "JVM_CONFORM_CHANGED_GUESTS";
/// Starts a fact such as `did full-gc = 3`. A later one for the same condition replaces it.
pub const DID_FACT: &str = "did ";

/// The fact that names the call in progress, and is empty after it.
pub const RISK_FACT: &str = "at own risk = ";
/// The variable that has a line for each call at which an earlier launch crashed.
pub const SPARED_VARIABLE: &str = "JVM_CONFORM_SPARED";

/// The file in the launch's directory that gets the frames.
pub const STACK_FILE: &CStr = c"native-stack";
/// The line that follows the last frame.
pub const STACK_END: &str = "end\n";
/// No JVM uses it, and a process without the handler ignores it.
pub const STACK_SIGNAL: i32 = libc::SIGURG;

/// The variable that tells the agent what `--effort` says.
pub const EFFORT_VARIABLE: &str = "JVM_CONFORM_EFFORT";
/// Starts the fact that counts the rounds in which a race's actors overlapped.
pub const OVERLAPS_FACT: &str = "overlaps = ";
/// The key under which a result counts the rounds that its race began.
pub const ROUNDS: &str = "rounds";
/// The variable that has, a line each, the symptoms after which a race goes on.
pub const SYMPTOMS_VARIABLE: &str = "JVM_CONFORM_KNOWN_SYMPTOMS";

/// A finding that came in some of a race's rounds.
pub fn in_rounds(finding: &str, failed: u64, rounds: u64) -> String {
    format!("{finding}, in {failed} of {rounds} rounds")
}

/// In how many rounds, and out of how many, a finding of [`in_rounds`] came.
pub fn failed_rounds(finding: &str) -> Option<(u64, u64)> {
    let (failed, all) =
        finding.strip_suffix(" rounds")?.rsplit_once(", in ")?.1.split_once(" of ")?;
    Some((failed.parse().ok()?, all.parse().ok()?))
}

/// Whether a VM of this name is HotSpot. The harness and the agents must agree on that.
pub fn names_hotspot(vm_name: &str) -> bool {
    ["HotSpot", "OpenJDK", "Server VM"].iter().any(|word| vm_name.contains(word))
}
