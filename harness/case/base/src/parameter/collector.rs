//! The garbage collector as a parameter of a case.

use crate::{Jvm, Parameter, Setup};

/// Runs the case under a collector, and skips it where the JVM has none such. Its name in a case
/// is `gc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Collector {
    /// `-XX:+UseSerialGC`.
    Serial,
    /// `-XX:+UseParallelGC`.
    Parallel,
    /// `-XX:+UseG1GC`.
    G1,
    /// `-XX:+UseShenandoahGC`, in its default mode.
    Shenandoah,
    /// In the release's default mode, which has generations from 23 on.
    Z,
    /// `-XX:+UseEpsilonGC`, which never reclaims memory.
    Epsilon,
    /// `-XX:+UseConcMarkSweepGC`, which JDK 14 removed.
    Cms,
    /// G1, where `System.gc()` is a concurrent cycle.
    G1Concurrent,
    /// Shenandoah with generations, from JDK 24 on.
    GenerationalShenandoah,
    /// ZGC with generations, from JDK 21 on.
    GenerationalZ,
    /// OpenJ9's default policy, `-Xgcpolicy:gencon`.
    Gencon,
    /// `-Xgcpolicy:optthruput`.
    OptThruput,
    /// `-Xgcpolicy:optavgpause`.
    OptAvgPause,
    /// `-Xgcpolicy:balanced`.
    Balanced,
    /// `-Xgcpolicy:metronome`.
    Metronome,
    /// `-Xgcpolicy:nogc`, which never reclaims memory.
    NoGc,
}

impl Collector {
    /// HotSpot's collectors of today that reclaim memory, in their default modes.
    pub const RECLAIMING: [Self; 5] =
        [Self::Serial, Self::Parallel, Self::G1, Self::Shenandoah, Self::Z];

    /// Each of HotSpot's collectors in its default mode.
    pub const ALL: [Self; 7] = [
        Self::Serial,
        Self::Parallel,
        Self::G1,
        Self::Shenandoah,
        Self::Z,
        Self::Epsilon,
        Self::Cms,
    ];

    /// OpenJ9's policies that reclaim memory.
    pub const OPENJ9_RECLAIMING: [Self; 5] =
        [Self::Gencon, Self::OptThruput, Self::OptAvgPause, Self::Balanced, Self::Metronome];

    /// Each of OpenJ9's policies.
    pub fn of_openj9() -> impl Iterator<Item = Self> {
        Self::OPENJ9_RECLAIMING.into_iter().chain([Self::NoGc])
    }

    /// Each collector of any JVM, in its default mode.
    pub fn of_any_jvm() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().chain(Self::of_openj9())
    }

    /// Those of any JVM that reclaim memory.
    pub fn reclaiming_on_any_jvm() -> impl Iterator<Item = Self> {
        Self::RECLAIMING.into_iter().chain(Self::OPENJ9_RECLAIMING)
    }

    /// Those of them that are of this kind of JVM. A build may still lack one.
    pub fn reclaiming_on(jvm: &Jvm) -> [Self; 5] {
        if jvm.has("vm.openj9") { Self::OPENJ9_RECLAIMING } else { Self::RECLAIMING }
    }

    /// Whether it is one of OpenJ9's policies.
    pub fn is_of_openj9(self) -> bool {
        Self::of_openj9().any(|policy| policy == self)
    }

    /// Whether these options of a JVM have all of its flags.
    pub fn is_selected_by(self, options: &[String]) -> bool {
        self.flags().iter().all(|flag| options.contains(flag))
    }

    /// Whether a JVM that can sample allocations for JVMTI can do so under it.
    pub fn allows_sampling(self) -> bool {
        self != Self::Metronome
    }

    /// Whether it ever frees an object.
    pub fn reclaims(self) -> bool {
        !matches!(self, Self::Epsilon | Self::NoGc)
    }

    /// The same collector in its default mode.
    #[must_use]
    pub fn in_default_mode(self) -> Self {
        match self {
            Self::G1Concurrent => Self::G1,
            Self::GenerationalShenandoah => Self::Shenandoah,
            Self::GenerationalZ => Self::Z,
            other => other,
        }
    }

    /// Its name in requirements, such as `gc.g1`, whatever the mode.
    pub fn capability(self) -> String {
        format!("gc.{:?}", self.in_default_mode()).to_lowercase()
    }

    /// Its usual name, whatever the mode.
    pub fn title(self) -> &'static str {
        match self {
            Self::Serial => "Serial GC",
            Self::Parallel => "Parallel GC",
            Self::G1 | Self::G1Concurrent => "G1",
            Self::Shenandoah | Self::GenerationalShenandoah => "Shenandoah",
            Self::Z | Self::GenerationalZ => "ZGC",
            Self::Epsilon => "Epsilon",
            Self::Cms => "CMS",
            Self::Gencon => "gencon",
            Self::OptThruput => "optthruput",
            Self::OptAvgPause => "optavgpause",
            Self::Balanced => "balanced",
            Self::Metronome => "metronome",
            Self::NoGc => "nogc",
        }
    }

    /// The name of the flag that selects it, such as `UseG1GC`, whatever the mode. For OpenJ9 it
    /// is the name of the policy.
    pub fn flag_name(self) -> String {
        match self.in_default_mode() {
            Self::Cms => "UseConcMarkSweepGC".to_owned(),
            policy if policy.is_of_openj9() => policy.title().to_owned(),
            other => format!("Use{other:?}GC"),
        }
    }

    /// The flags that select it on any release that has it. A mode may depend on the release, so
    /// only [`Parameter::configure`] selects that.
    pub fn flags(self) -> Vec<String> {
        if self.is_of_openj9() {
            return vec![format!("-Xgcpolicy:{}", self.flag_name())];
        }
        let ever_experimental =
            matches!(self.in_default_mode(), Self::Shenandoah | Self::Z | Self::Epsilon);
        let unlock = ever_experimental.then(|| "-XX:+UnlockExperimentalVMOptions".to_owned());
        unlock.into_iter().chain([format!("-XX:+{}", self.flag_name())]).collect()
    }
}

impl Parameter for Collector {
    fn configure(self, setup: &mut Setup) {
        setup.require(self.capability());
        setup.add_flags(self.flags());
        match self {
            Self::G1Concurrent => setup.add_flags("-XX:+ExplicitGCInvokesConcurrent"),
            Self::GenerationalShenandoah => {
                setup.require("jdk >= 24");
                setup.add_flags("-XX:ShenandoahGCMode=generational");
            }
            Self::GenerationalZ => {
                setup.require("jdk >= 21");
                setup.add_flags_where("flag.ZGenerational", "-XX:+ZGenerational");
            }
            _ => {}
        }
    }
}
