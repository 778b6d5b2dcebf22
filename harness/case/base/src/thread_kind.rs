//! Platform or virtual threads as a parameter of a case.

/// The kind of thread that a case works on, and which it starts itself. Its name in a case is
/// `kind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreadKind {
    /// A thread that has an operating system thread to itself.
    Platform,
    /// A virtual thread, for which a case needs JDK 19 or later.
    Virtual,
}

impl ThreadKind {
    /// The flag that comes with virtual threads, since those that spin or are pinned keep a carrier
    /// each.
    pub const ENOUGH_CARRIERS: &str = "-Djdk.virtualThreadScheduler.parallelism=16";
}
