//! The interpreter or a JIT compiler as a parameter of a case.

use crate::{Parameter, Setup};

/// How the methods of the guest and of its nested classes run. Its name in a case is `tier`.
///
/// Flags only ask: a case that depends on compiled code shows that it got some. They are written as
/// HotSpot takes them, and the harness translates them for OpenJ9.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tier {
    /// Nothing is compiled: `-Xint`.
    Interpreted,
    /// C2 compiles each method at its first call. Code that meets a class not yet initialised falls
    /// back to the interpreter and may stay there, so a guest initialises its classes first.
    C2,
    /// Like [`Tier::C2`], with the quick compiler.
    C1,
    /// Like [`Tier::WarmC2`], with the quick compiler.
    WarmC1,
    /// C2 compiles a method that the guest has called often, while the caller waits. Unlike under
    /// [`Tier::C2`], a method is compiled again after its class was redefined.
    WarmC2,
    /// Like [`Tier::C2`], on a JVM whose top tier is Graal, such as GraalVM.
    Graal,
    /// Like [`Tier::WarmC2`], with Graal.
    WarmGraal,
    /// OpenJ9's JIT compiles each method at its first call.
    J9Jit,
    /// OpenJ9's JIT compiles a method that the guest has called often, while the caller waits.
    WarmJ9Jit,
}

impl Tier {
    /// The requirement that the JVM has a top tier, whichever compiler that is.
    pub const ANY_TOP: &str = "compiler.c2 | compiler.graal | compiler.j9";

    /// Whether it is the most optimizing compiler of its JVM.
    pub fn is_top(self) -> bool {
        !matches!(self, Self::Interpreted | Self::C1 | Self::WarmC1)
    }

    /// The name of its compiler in requirements, such as `compiler.c2`.
    fn capability(self) -> Option<&'static str> {
        match self {
            Self::Interpreted => None,
            Self::C1 | Self::WarmC1 => Some("compiler.c1"),
            Self::C2 | Self::WarmC2 => Some("compiler.c2"),
            Self::Graal | Self::WarmGraal => Some("compiler.graal"),
            Self::J9Jit | Self::WarmJ9Jit => Some("compiler.j9"),
        }
    }
}

const ONLY_C1: [&str; 2] = ["-XX:+TieredCompilation", "-XX:TieredStopAtLevel=1"];
const ONLY_TOP: &str = "-XX:-TieredCompilation";
/// With `-Xmixed` the gate skips the case under a user's `-Xcomp`.
const AFTER_WARM_UP: [&str; 2] = ["-Xmixed", "-Xbatch"];

impl Parameter for Tier {
    fn configure(self, setup: &mut Setup) {
        let Some(compiler) = self.capability() else { return setup.add_flags("-Xint") };
        let flags: &[&[&str]] = match self {
            Self::C1 => &[&["-Xcomp"], &ONLY_C1],
            Self::WarmC1 => &[&AFTER_WARM_UP, &ONLY_C1],
            Self::C2 | Self::Graal | Self::J9Jit => &[&["-Xcomp", ONLY_TOP]],
            _ => &[&AFTER_WARM_UP, &[ONLY_TOP, "-XX:CompileThreshold=1000"]],
        };
        let guest = setup.guest.as_deref().unwrap_or_default().replace('.', "/");
        setup.require(compiler);
        setup.add_flags(flags);
        setup.add_flags("-XX:CompileCommand=quiet");
        setup.add_flags(format!("-XX:CompileCommand=compileonly,{guest}*.*"));
        // Else 8 does not inline this constructor, and each object escapes into it.
        setup.add_flags("-XX:CompileCommand=compileonly,java/lang/Object.<init>");
    }
}
