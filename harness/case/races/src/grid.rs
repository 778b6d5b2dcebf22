//! Each family of operations against each transition.

use crate::{Race, Transition};
use jvm_conform_base::{Collector, Grid};

/// A family of things that tools do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operation {
    pub(crate) name: &'static str,
    /// After so many rounds that met the transition, the race is over.
    pub(crate) overlaps: u64,
}

/// For a suite's `grids`.
pub const GRID: Grid = Grid::new(
    "Races",
    || Operation::ALL.map(|operation| operation.name).to_vec(),
    || Transition::ALL.map(Transition::name).to_vec(),
    |row, column| {
        let is_meant = |it: &&(Operation, Transition, _)| it.0.name == row && it.1.name() == column;
        EMPTY.iter().find(is_meant).map(|(_, _, why)| *why)
    },
);

const EMPTY: [(Operation, Transition, &str); 3] = [
    (
        Operation::ALLOCATING,
        Transition::Collection,
        "the operation causes these itself, in each other cell of its row",
    ),
    (Operation::ALLOCATING, Transition::VmDeath, "nothing is promised to code as the JVM halts"),
    (Operation::BEANS, Transition::VmDeath, "nothing is promised to code as the JVM halts"),
];

impl Operation {
    /// Suspending and resuming threads.
    pub const SUSPENSION: Self = Self::new("suspension", 100);
    /// Reading stack traces, frames and local variables.
    pub const STACKS: Self = Self::new("stacks", 100);
    /// Asking for the states of threads and monitors.
    pub const STATES: Self = Self::new("states", 100);
    /// Listing classes, and asking about them and their methods.
    pub const CLASSES: Self = Self::new("classes", 100);
    /// Redefining and retransforming classes.
    pub const REDEFINITION: Self = Self::new("redefinition", 16);
    /// Setting and clearing breakpoints, and asking for `FramePop` events.
    pub const BREAKPOINTS: Self = Self::new("breakpoints", 24);
    /// Enabling and disabling events.
    pub const EVENTS: Self = Self::new("events", 30);
    /// Tagging objects and walking the heap.
    pub const HEAP: Self = Self::new("heap", 12);
    /// Sampling allocations.
    pub const SAMPLING: Self = Self::new("sampling", 50);
    /// Querying the management beans and running diagnostic commands.
    pub const BEANS: Self = Self::new("beans", 30);
    /// Forcing garbage collections.
    pub const COLLECTING: Self = Self::new("collecting", 12);
    /// Allocating on many threads that compete for the heap.
    pub const ALLOCATING: Self = Self::new("allocating", 12);

    const ALL: [Self; 12] = [
        Self::SUSPENSION,
        Self::STACKS,
        Self::STATES,
        Self::CLASSES,
        Self::REDEFINITION,
        Self::BREAKPOINTS,
        Self::EVENTS,
        Self::HEAP,
        Self::SAMPLING,
        Self::BEANS,
        Self::COLLECTING,
        Self::ALLOCATING,
    ];

    /// One of a suite's own, which is no row of [`GRID`].
    pub const fn new(name: &'static str, overlaps: u64) -> Self {
        Self { name, overlaps }
    }

    /// The same family, for a case whose rounds are dearer or cheaper.
    #[must_use]
    pub const fn until(self, overlaps: u64) -> Self {
        Self { overlaps, ..self }
    }

    /// Against each transition that it can meet.
    pub fn races(self) -> Vec<Race> {
        let has_cell = |transition: &Transition| {
            !EMPTY.iter().any(|it| it.0.name == self.name && it.1 == *transition)
        };
        Transition::ALL.into_iter().filter(has_cell).map(|it| Race::new(self, it)).collect()
    }

    /// Against only these.
    pub fn against(self, transitions: &[Transition]) -> Vec<Race> {
        transitions.iter().map(|transition| Race::new(self, *transition)).collect()
    }

    /// Like [`Operation::races`], with one race per collector for these transitions.
    pub fn races_per_collector(self, transitions: &[Transition]) -> Vec<Race> {
        let multiply = |race: Race| match transitions.contains(&race.transition) {
            true => Collector::reclaiming_on_any_jvm().map(|gc| race.under(gc)).collect(),
            false => vec![race],
        };
        self.races().into_iter().flat_map(multiply).collect()
    }
}
