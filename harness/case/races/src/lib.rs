//! A race: a tool's operation, repeated while the JVM goes through a transition again and again.
//!
//! A case takes `each(race = Operation::STACKS.races())` and hands one round to [`Race::run`]. This
//! crate owns the threads, and counts the rounds that really met the transition.

mod course;
mod grid;
mod known;
mod path;
mod rounds;
mod steps;
mod transition;
mod versions;

pub use course::Course;
pub use grid::{GRID, Operation};
pub use path::{DEPTH, Path};
pub use rounds::Round;
pub use transition::Transition;
pub use versions::Versions;

use jvm_conform_base::prelude::*;
use std::time::Duration;

/// For a suite's `guests`.
pub const COURSE: (&str, &str) = ("races/Course.java", include_str!("../java/races/Course.java"));
/// For a suite's `guests`, with [`COURSE`].
pub const STEPS: (&str, &str) = ("races/Steps.java", include_str!("../java/races/Steps.java"));

/// A race stops after 5 s at the latest, so one that takes this long hangs.
const TIMEOUT: Duration = Duration::from_secs(15);

/// A cell of the grid, as a case's parameter. It brings the guest, flags and capabilities.
#[derive(Clone, Copy, Debug)]
pub struct Race {
    operation: Operation,
    /// What the JVM goes through while the operation is repeated.
    pub transition: Transition,
    /// The collector, if it is not the default one.
    pub gc: Option<Collector>,
}

impl Race {
    /// A race that asks for no particular collector.
    pub const fn new(operation: Operation, transition: Transition) -> Self {
        Self { operation, transition, gc: None }
    }

    /// The same race under this collector.
    #[must_use]
    pub const fn under(self, gc: Collector) -> Self {
        Self { gc: Some(gc), ..self }
    }

    /// The rest of the name of the class in `races.Steps` that brings the transition about.
    fn steps_class(self) -> String {
        use Transition::*;
        match self.transition {
            Mounting if self.operation.name == Operation::SUSPENSION.name => {
                "$MountingWithLocks".into()
            }
            Mounting | ClassLife | Compilation | Collection | Inflation | CriticalRegion => {
                format!("${:?}", self.transition)
            }
            _ => String::new(),
        }
    }

    /// Starts the subject and the transition, for a case that prepares something with them.
    pub fn start(self, vm: &Vm) -> Outcome<Course> {
        Course::start(vm, self)
    }

    /// [`Race::start`], and then [`Course::run`].
    pub fn run(self, vm: &Vm, round: impl FnMut(&Round) -> Outcome) -> Outcome {
        self.start(vm)?.run(round)
    }
}

impl Parameter for Race {
    fn label(self) -> String {
        match self.gc {
            Some(gc) => format!("{:?},gc={gc:?}", self.transition),
            None => format!("{:?}", self.transition),
        }
    }

    fn configure(self, setup: &mut Setup) {
        setup.guest = Some("races.Course".to_owned());
        setup.timeout = setup.timeout.min(TIMEOUT);
        setup.is_race = true;
        setup.is_about_threads = !self.transition.is_virtual();
        setup.covers.push(GRID.cell(self.operation.name, self.transition.name()));
        setup.require("gc.reclaims");
        self.transition.configure(setup);
        self.gc.inspect(|gc| gc.configure(setup));
    }
}
