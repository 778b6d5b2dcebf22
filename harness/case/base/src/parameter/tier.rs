//! The interpreter or a JIT compiler as a parameter of a case.

use crate::{Parameter, Setup};

/// How the methods of the guest and of its nested classes run. Its name in a case is `tier`.
///
/// Flags only ask: a case that depends on compiled code shows that it got some.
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
}

const ONLY_C1: [&str; 2] = ["-XX:+TieredCompilation", "-XX:TieredStopAtLevel=1"];
const ONLY_C2: &str = "-XX:-TieredCompilation";
/// With `-Xmixed` the gate skips the case under a user's `-Xcomp`.
const AFTER_WARM_UP: [&str; 2] = ["-Xmixed", "-Xbatch"];

impl Parameter for Tier {
    fn configure(self, setup: &mut Setup) {
        let (compiler, flags): (_, &[&[&str]]) = match self {
            Self::Interpreted => return setup.add_flags("-Xint"),
            Self::C1 => ("compiler.c1", &[&["-Xcomp"], &ONLY_C1]),
            Self::C2 => ("compiler.c2", &[&["-Xcomp", ONLY_C2]]),
            Self::WarmC1 => ("compiler.c1", &[&AFTER_WARM_UP, &ONLY_C1]),
            Self::WarmC2 => {
                ("compiler.c2", &[&AFTER_WARM_UP, &[ONLY_C2, "-XX:CompileThreshold=1000"]])
            }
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
