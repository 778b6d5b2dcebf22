//! What the cases that execute transactions share.

mod counters;
mod natives;

pub use counters::Counters;
pub use jvm_conform_tsx::model::{Cause, Ledger, Order, Orders, status};
pub use natives::announce_compiled_code;

use crate::flags::UNLOCK;
use jvm_conform_case::prelude::*;
use std::ops::RangeInclusive;

pub const STATISTICS: &str = "-XX:+PrintPreciseRTMLockingStatistics";
/// For a case whose sections call other methods. With AVX, HotSpot puts a `vzeroupper` at calls and
/// returns, and a CPU may abort on that or not.
pub const NO_AVX: &str = "-XX:UseAVX=0";
const STATE_CHANGE: &str = "rtm_state_change";
const COMPILATION_LOG: &str = "compilation.log";

/// Only the guests' methods named `elided...` are compiled, by C2 and at their first call.
const COMPILED: [&str; 7] = [
    "-Xcomp",
    "-XX:-TieredCompilation",
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=compileonly,*.elided*",
    // `Tsx.compile` needs native reflection.
    "-Dsun.reflect.inflationThreshold=2147483647",
    "-Djdk.reflect.useNativeAccessorOnly=true",
    // It stops no thread unasked, which on hardware would abort transactions.
    "-XX:+UseSerialGC",
];

/// The kind of lock that the guest takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    Stack,
    Inflated,
}

impl Lock {
    pub const BOTH: [Self; 2] = [Self::Stack, Self::Inflated];
}

/// Sets a case up for eliding this kind of lock, which is the guest's first argument.
impl Parameter for Lock {
    fn configure(self, setup: &mut Setup) {
        setup.require("rtm");
        setup.add_capability("can_generate_compiled_method_load_events");
        setup.assumes.push(Assumption::Unset("UseHeavyMonitors"));
        let own_flags = std::mem::take(&mut setup.flags);
        let stack_locks = (self == Self::Stack).then_some("-XX:+UseRTMForStackLocks");
        setup.add_flags(UNLOCK);
        setup.add_flags(COMPILED);
        setup.add_flags(["-XX:+UseRTMLocking", "-XX:RTMTotalCountIncrRate=1"]);
        setup.add_flags(stack_locks);
        // A case's own flags come last, and so win.
        setup.add_flags(own_flags);
        setup.args.insert(0, format!("{self:?}"));
    }
}

pub trait Eliding {
    /// Has software TSX end the transactions in this way.
    fn ordering(&self, orders: Orders) -> Jvm;

    /// Keeps other threads from aborting transactions, where that can be done.
    fn undisturbed(&self) -> Jvm {
        // A safepoint aborts a transaction even then.
        let quiet = [Assumption::Undisturbed, Assumption::Unset("SafepointALot")];
        self.ordering(Orders::always([Order::Undisturbed]))
            .with(|setup| setup.assumes.extend(quiet))
    }

    /// How many of that many undisturbed transactions end as their code has it. The first may abort
    /// while it links a call, any may meet a safepoint, and on hardware also an interrupt.
    fn most_of(&self, count: u64) -> RangeInclusive<u64>;

    /// Has HotSpot log its deoptimisations.
    fn logging(&self) -> Jvm;

    /// Runs the guest with these further arguments.
    fn elide(&self, steps: &str) -> Outcome<Elision>;
}

impl Eliding for Jvm {
    fn ordering(&self, orders: Orders) -> Jvm {
        self.with(|setup| setup.environment.push((Orders::VARIABLE.to_owned(), orders.to_string())))
    }

    fn most_of(&self, count: u64) -> RangeInclusive<u64> {
        let least = if self.has("rtm.software") { count * 3 / 4 } else { count / 2 };
        least..=count
    }

    fn logging(&self) -> Jvm {
        self.flags(["-XX:+LogCompilation", &format!("-XX:LogFile={COMPILATION_LOG}")])
    }

    fn elide(&self, steps: &str) -> Outcome<Elision> {
        // RTM works only with the legacy mode, which is no longer the default in 23.
        let legacy_locking = self.has("flag.LockingMode").then_some("-XX:LockingMode=1");
        let run =
            self.flags(legacy_locking).args(steps.split_whitespace().collect::<Vec<_>>()).run()?;
        let ledger = match self.has("rtm.software") {
            true => Some(run.file(Ledger::FILE_NAME)?.parse::<Ledger>().map_err(Failure::harness)?),
            false => None,
        };
        // Each section adds one inside the lock: an abort must undo that, and a commit keep it.
        check_eq!(
            run.fact::<u64>("counted")?,
            run.fact::<u64>("entered")?,
            "the count made inside the lock"
        );
        Ok(Elision { counters: Counters::parse(&run.jvm_output())?, ledger, run })
    }
}

/// A run of a guest, with HotSpot's and the supervisor's account of its transactions.
pub struct Elision {
    pub run: Run,
    /// Summed over all lock sites.
    pub counters: Counters,
    ledger: Option<Ledger>,
}

impl Elision {
    /// For cases that require `rtm.software`.
    pub fn ledger(&self) -> Outcome<&Ledger> {
        let ledger = self
            .ledger
            .as_ref()
            .ok_or_else(|| Failure::harness("only software TSX keeps a ledger"))?;
        match ledger.unannounced {
            0 => Ok(ledger),
            count => {
                Err(Failure::harness(format_args!("{count} xbegin ran before they were announced")))
            }
        }
    }

    /// The transactions that began, by HotSpot's counters. Under software TSX those must first
    /// equal the ledger.
    pub fn attempts(&self) -> Outcome<u64> {
        if self.ledger.is_some() {
            let (counted, executed) = (&self.counters, Counters::of(self.ledger()?));
            check!(*counted == executed, "HotSpot counted {counted}, but there were {executed}");
        }
        Ok(self.counters.total)
    }

    /// HotSpot's counters as a table, once [`Elision::attempts`] has checked them.
    pub fn statistics(&self) -> Outcome<String> {
        self.attempts().map(|_| self.counters.table())
    }

    /// The number of attempts, and why compiled code was given up, in order. Needs
    /// [`Eliding::logging`].
    pub fn history(&self) -> Outcome<String> {
        let reasons =
            self.deoptimisations()?.into_iter().map(|why| format!("deoptimised: {why}\n"));
        Ok(format!("attempts: {}\n{}", self.attempts()?, String::from_iter(reasons)))
    }

    /// How often compiled code was given up for its abort ratio. Needs [`Eliding::logging`].
    pub fn state_changes(&self) -> Outcome<usize> {
        Ok(self.deoptimisations()?.into_iter().filter(|why| *why == STATE_CHANGE).count())
    }

    fn deoptimisations(&self) -> Outcome<Vec<&'static str>> {
        let log = self.run.file(COMPILATION_LOG)?;
        let taken = log.lines().filter(|line| line.starts_with("<uncommon_trap thread="));
        let reason = |trap: &str| match trap.split_once("reason='")?.1.split('\'').next()? {
            STATE_CHANGE => Some(STATE_CHANGE),
            "unloaded" | "uninitialized" => Some("first use of a class"),
            _ => None,
        };
        Ok(taken.filter_map(reason).collect())
    }
}
