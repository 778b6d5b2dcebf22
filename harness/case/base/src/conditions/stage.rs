//! Runs the conditions' activities inside the JVM, and counts what they do while the case runs.
//!
//! Most cases are over in a millisecond, so rounds that only ran freely would miss them. The case's
//! threads therefore also wait for a round now and then, before a call into the JVM.

use super::activity_method;
use crate::agent::events::{VMDeath, patience};
use crate::agent::journal::{self, Kind};
use crate::agent::{Capabilities, Phase, Thread, pacing};
use crate::protocol::{DID_FACT, UNDER_VARIABLE};
use crate::session::report;
use crate::{Activity, Condition, Failure, Outcome, Vm};
use fastrand::Rng;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

/// The first calls each wait for a round, and the nth after that with a chance of this in n.
const EAGER_CALLS: u64 = 8;
/// The case may hold what a round needs, so it goes on after this long.
const LONGEST_WAIT: Duration = Duration::from_millis(500);
const NO_MEMORY: [&str; 2] = ["java.lang.OutOfMemoryError", "JVMTI_ERROR_OUT_OF_MEMORY"];
const UNPOISONED: &str = "nothing panics under this lock";

static STAGE: OnceLock<Stage> = OnceLock::new();
static IS_ON: AtomicBool = AtomicBool::new(false);

struct Stage {
    seed: u64,
    activities: Vec<ActivityThread>,
    calls: AtomicU64,
}

struct ActivityThread {
    name: &'static str,
    activity: Activity,
    vm: Vm,
    progress: Mutex<Progress>,
    changed: Condvar,
}

#[derive(Default)]
struct Progress {
    begun: u64,
    ended: u64,
    /// A thread of the case waits until so many rounds have ended.
    wanted: u64,
    /// The round for which such a thread waited in vain.
    stuck_in: u64,
    did: u64,
    is_dismissed: bool,
    has_left: bool,
}

/// The seed and the conditions of this launch.
pub(crate) fn conditions() -> Outcome<(u64, Vec<&'static Condition>)> {
    let Ok(text) = std::env::var(UNDER_VARIABLE) else { return Ok((0, Vec::new())) };
    let mut parts = text.split(',');
    let seed = parts.next().and_then(|seed| seed.parse().ok());
    (seed.zip(parts.map(Condition::named).collect()))
        .ok_or_else(|| Failure::harness(format_args!("the agent knows no conditions {text:?}")))
}

/// What `--seed` says, or what a hunt has chosen.
pub fn seed() -> Outcome<u64> {
    Ok(conditions()?.0)
}

/// Gives each activity its environment. Some capabilities are on offer only as the agent loads.
pub(crate) fn open(case: &Vm, seed: u64, conditions: &[&'static Condition]) -> Outcome {
    let mut activities = Vec::new();
    for Condition { name, activity, .. } in conditions {
        let Some(activity) = *activity else { continue };
        let vm = case.second_party()?;
        let (offered, needed) =
            (vm.get_potential_capabilities()?, Capabilities::named(activity.capabilities)?);
        if needed - offered != Capabilities::default() {
            crate::skip!("under {name}: the case holds {:?}", needed - offered);
        }
        let wishes = Capabilities::named(activity.wishes)?;
        vm.add_capabilities(needed | (wishes - (wishes - offered)))?;
        let (progress, changed) = Default::default();
        activities.push(ActivityThread { name, activity, vm, progress, changed });
    }
    if !activities.is_empty() {
        STAGE.get_or_init(|| Stage { seed, activities, calls: AtomicU64::new(0) });
        let usher = case.second_party()?;
        usher.on(|_, _: VMDeath| {
            end();
            Ok(())
        })?;
        usher.enable::<VMDeath>(None)?;
    }
    Ok(())
}

/// Whether the case is running.
pub(super) fn is_on() -> bool {
    IS_ON.load(SeqCst)
}

/// Starts the activities, and returns when each has loaded what it needs in a first round.
pub(crate) fn begin() -> Outcome {
    let Some(stage) = STAGE.get() else { return Ok(()) };
    for (index, activity) in (0..).zip(&stage.activities) {
        let thread: Thread = activity_method("newThread")?.call(activity.name)?;
        activity.vm.run_agent_thread(&thread, 5, move |_| {
            report(|| activity.perform(Rng::with_seed(stage.seed.wrapping_add(index))));
            activity.update(|progress| progress.has_left = true);
            Ok(())
        })?;
        if !activity.activity.is_final && !activity.wait(patience(), |progress| progress.ended > 0)
        {
            crate::fail!("under {}: waited in vain for the end of a first round", activity.name);
        }
    }
    IS_ON.store(true, SeqCst);
    Ok(())
}

pub(crate) fn end() {
    let Some(stage) = STAGE.get().filter(|_| IS_ON.swap(false, SeqCst)) else { return };
    for (is_final, time) in [(false, LONGEST_WAIT), (true, patience())] {
        let activities = || stage.activities.iter().filter(|it| it.activity.is_final == is_final);
        activities().for_each(|it| it.update(|progress| progress.is_dismissed = true));
        for activity in activities() {
            if !activity.wait(time, |_| false) && is_final {
                report(|| crate::fail!("under {}: waited in vain for its end", activity.name));
            }
            let did = activity.progress().did;
            journal::record(Kind::Fact, format_args!("{DID_FACT}{} = {did}", activity.name));
        }
    }
}

/// Until the guard is dropped, this thread lets rounds in between its calls.
pub(crate) fn share_this_thread() -> Option<impl Sized> {
    is_on().then(|| pacing::pause_before_calls(let_rounds_in))
}

pub(crate) fn let_rounds_in() {
    let Some(stage) = STAGE.get().filter(|_| is_on()) else { return };
    let call = stage.calls.fetch_add(1, SeqCst);
    let mut random = Rng::with_seed(stage.seed ^ call.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    if call == 0 {
        stage.activities.iter().for_each(ActivityThread::await_round);
    } else if random.u64(..call) < EAGER_CALLS {
        stage.activities[random.usize(..stage.activities.len())].await_round();
    }
}

impl ActivityThread {
    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().expect(UNPOISONED)
    }

    fn update(&self, change: impl FnOnce(&mut Progress)) {
        change(&mut self.progress());
        self.changed.notify_all();
    }

    /// Gives whether that came true, or the thread ended, in time.
    fn wait(&self, time: Duration, until: impl Fn(&Progress) -> bool) -> bool {
        let goes_on = |progress: &mut Progress| !until(progress) && !progress.has_left;
        !self
            .changed
            .wait_timeout_while(self.progress(), time, goes_on)
            .expect(UNPOISONED)
            .1
            .timed_out()
    }

    fn await_round(&self) {
        if self.activity.is_final {
            return;
        }
        let mut wanted = 0;
        self.update(|progress| {
            if progress.ended >= progress.stuck_in {
                wanted = progress.begun + 1;
                progress.wanted = wanted;
            }
        });
        if !self.wait(LONGEST_WAIT, |progress| progress.ended >= wanted) {
            self.update(|progress| progress.stuck_in = progress.begun);
        }
    }

    fn perform(&self, mut random: Rng) -> Outcome {
        let blame = |failure: Failure| failure.within(format_args!("under {}", self.name));
        let mut round = (self.activity.prepare)(self.vm).map_err(blame)?;
        let mut play = |random: u64| match round(random) {
            Ok(did) => Ok(Some(did)),
            // A case may end the JVM, or fill the heap.
            Err(_) if self.vm.get_phase()? != Phase::Live => Ok(None),
            Err(failure) if NO_MEMORY.iter().any(|it| failure.message.contains(it)) => Ok(Some(0)),
            Err(failure) => Err(blame(failure)),
        };
        if self.activity.is_final {
            self.wait(Duration::MAX, |progress| progress.is_dismissed);
            let played = play(random.u64(..));
            // A round that has found something wrong has run too.
            let did = played.as_ref().map_or(1, |did| did.unwrap_or(0));
            self.update(|progress| progress.did = did);
            return played.map(drop);
        }
        while !self.progress().is_dismissed {
            self.update(|progress| progress.begun += 1);
            let (started, was_on) = (Instant::now(), is_on());
            let Some(did) = play(random.u64(..))? else { break };
            let did = did * u64::from(was_on && is_on());
            if did > 0 && self.progress().did == 0 {
                // The JVM may halt before the end.
                journal::record(Kind::Fact, format_args!("{DID_FACT}{} = {did}", self.name));
            }
            self.update(|progress| {
                (progress.ended, progress.did) = (progress.begun, progress.did + did)
            });
            // On average the case has two thirds of the time to itself.
            let rest = (started.elapsed() + Duration::from_micros(500)) * random.u32(..400) / 100;
            self.wait(rest, |progress| progress.is_dismissed || progress.wanted > progress.ended);
        }
        Ok(())
    }
}
