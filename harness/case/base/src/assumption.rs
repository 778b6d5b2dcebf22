//! What a case takes for granted about the JVM around it.

use std::fmt;

/// An entry of `assumes = [...]`. The gate skips the case where a user's option or a condition
/// breaks it, so a case that can look only at its own subject should do that and assume nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assumption {
    /// Each collection is one that the guest asked for or caused.
    NoOtherCollections,
    /// No Java code runs but the guest's and the JDK's own start-up, so nobody else loads classes,
    /// starts threads or fills the heap.
    NoOtherJavaCode,
    /// Nobody else changes the bytes of the guest's classes.
    NoOtherTransformer,
    /// The case's agents are the only ones, Java or native.
    NoOtherAgent,
    /// The user does not set this HotSpot flag, which is named bare.
    Unset(&'static str),
    /// No other case runs in its JVM, before or after it, and the system class loader loads its
    /// guests. This skips nothing: the case gets such a JVM.
    OwnJvm,
    /// The checks, or the guest's `main`, run on the JVM's main thread. The case has no twin.
    PlatformCaller,
    /// So they do, and its subjects are platform threads too, as the rule is only for those.
    PlatformThreads,
    /// The suite's agent is loaded as the JVM starts. An `on_load` implies this.
    AgentFromTheStart,
    /// Nobody else retransforms the guest's classes, not even to no effect.
    NoOtherRetransformation,
    /// Nobody else replaces a method of the guest while it runs.
    NoObsoleteMethods,
    /// Nobody else suspends threads.
    NoOtherSuspension,
    /// Nobody but the guest writes to `System.out`.
    NoOtherOutput,
    /// A guest's class is not loaded before it is used.
    LoadsOnUse,
    /// Nobody else forces collections, floods the heap or holds a collection up. The few that
    /// another agent's own allocation causes do no harm.
    QuietHeap,
    /// No activity goes on beside the case, which could stop its threads or discard their code.
    Undisturbed,
    /// No other agent's callback runs on its threads while they only compute.
    NoOtherMethodEvents,
    /// Native memory costs nothing until the case itself writes to it.
    LazyMemory,
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoOtherCollections => f.write_str("nobody else causes collections"),
            Self::NoOtherJavaCode => f.write_str("no other Java code runs"),
            Self::NoOtherTransformer => f.write_str("nobody else transforms its classes"),
            Self::NoOtherAgent => f.write_str("there is no other agent"),
            Self::OwnJvm => f.write_str("it has a JVM of its own"),
            Self::PlatformCaller => f.write_str("it runs on the main thread"),
            Self::PlatformThreads => f.write_str("its threads are platform threads"),
            Self::AgentFromTheStart => f.write_str("its agent is there from the start"),
            Self::NoOtherRetransformation => f.write_str("nobody else retransforms its classes"),
            Self::NoObsoleteMethods => f.write_str("nobody else makes its methods obsolete"),
            Self::NoOtherSuspension => f.write_str("nobody else suspends threads"),
            Self::NoOtherOutput => f.write_str("nobody else writes to System.out"),
            Self::LoadsOnUse => f.write_str("its classes are loaded when they are first used"),
            Self::QuietHeap => f.write_str("nobody else works on the heap"),
            Self::Undisturbed => f.write_str("nothing else goes on"),
            Self::NoOtherMethodEvents => f.write_str("nobody else has method events on"),
            Self::LazyMemory => f.write_str("nobody else writes to its native memory"),
            Self::Unset(flag) => write!(f, "{flag} has its default"),
        }
    }
}
