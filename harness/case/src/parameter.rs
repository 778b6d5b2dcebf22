//! Values of the parameter matrix.

use crate::Setup;
use std::fmt::Debug;

/// A type whose values can stand in `each(...)`.
#[diagnostic::on_unimplemented(
    note = "derive Clone, Copy and Debug, and add `impl Parameter for {Self} {{}}`"
)]
pub trait Parameter: Copy + Debug + Send + Sync + 'static {
    /// The value's part of the case's name.
    fn label(self) -> String {
        format!("{self:?}")
    }

    /// Adds what this value brings with it, such as a flag and a requirement.
    fn configure(self, _setup: &mut Setup) {}
}

impl Parameter for bool {}
impl Parameter for i32 {}
impl Parameter for i64 {}
impl Parameter for u32 {}
impl Parameter for u64 {}
impl Parameter for usize {}

impl Parameter for &'static str {
    fn label(self) -> String {
        self.to_owned()
    }
}

/// Runs the case under a collector, and skips it where the JVM has none such.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Collector {
    Serial,
    Parallel,
    G1,
    Shenandoah,
    Z,
    Epsilon,
    Cms,
}

impl Collector {
    /// Today's collectors that reclaim memory.
    pub const RECLAIMING: [Self; 5] =
        [Self::Serial, Self::Parallel, Self::G1, Self::Shenandoah, Self::Z];

    pub const ALL: [Self; 7] = [
        Self::Serial,
        Self::Parallel,
        Self::G1,
        Self::Shenandoah,
        Self::Z,
        Self::Epsilon,
        Self::Cms,
    ];

    /// Its name in requirements, such as `gc.g1`.
    pub fn capability(self) -> String {
        format!("gc.{self:?}").to_lowercase()
    }

    /// The name of the flag that selects it, such as `UseG1GC`.
    pub fn flag_name(self) -> String {
        match self {
            Self::Cms => "UseConcMarkSweepGC".to_owned(),
            other => format!("Use{other:?}GC"),
        }
    }

    /// The flags that select it on any release that has it.
    pub fn flags(self) -> Vec<String> {
        let ever_experimental = matches!(self, Self::Shenandoah | Self::Z | Self::Epsilon);
        let unlock = ever_experimental.then(|| "-XX:+UnlockExperimentalVMOptions".to_owned());
        unlock.into_iter().chain([format!("-XX:+{}", self.flag_name())]).collect()
    }
}

impl Parameter for Collector {
    fn configure(self, setup: &mut Setup) {
        setup.require(self.capability());
        setup.add_flags(self.flags());
    }
}

/// How the guest's methods run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tier {
    Interpreted,
    /// C2 compiles each method of the guest and of its nested classes at its first call.
    /// Code that meets a class not yet initialised falls back to the interpreter and may stay
    /// there, so a guest initialises its classes first. These flags only ask: a case that depends
    /// on compiled code shows that it got some.
    C2,
}

impl Parameter for Tier {
    fn configure(self, setup: &mut Setup) {
        match self {
            Self::Interpreted => setup.add_flags("-Xint"),
            Self::C2 => {
                let guest = setup.guest.as_deref().unwrap_or_default().replace('.', "/");
                setup.require("compiler.c2");
                setup.add_flags(["-Xcomp", "-XX:-TieredCompilation", "-XX:CompileCommand=quiet"]);
                setup.add_flags(format!("-XX:CompileCommand=compileonly,{guest}*.*"));
                // Else 8 does not inline this constructor, and each object escapes into it.
                setup.add_flags("-XX:CompileCommand=compileonly,java/lang/Object.<init>");
            }
        }
    }
}

/// Whether the guest's class files name their source, lines and local variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugInfo {
    Present,
    Absent,
}

impl Parameter for DebugInfo {
    fn configure(self, setup: &mut Setup) {
        setup.debug_info = self == Self::Present;
    }
}
