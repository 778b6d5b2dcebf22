//! Plays a scenario: starts the workload, and lets the actors and the callbacks make their calls.

use super::natives;
use super::occasion::{ACTORS, Occasion};
use super::plan::{Call, Plan};
use super::values::Value;
use jvm_conform_case::agent::{Jni, RawMonitor};
use jvm_conform_case::prelude::*;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock, RwLock, mpsc};
use std::time::{Duration, Instant};

/// On a busy machine the time may be up before a call has followed another.
const FEWEST_ROUNDS: u32 = 3;
/// A flood of one event leaves little time for the others. So while a callback has had only a few
/// turns, a scenario goes on, for up to so many times its own time.
pub const OVERTIME: u32 = 5;
const FEW_TURNS: std::ops::Range<u32> = 1..100;
/// So long after its overtime, an actor makes no more calls. On HotSpot 8 one suspension can take
/// six seconds, and a round of those would be taken for a hang.
const GRACE: Duration = Duration::from_secs(4);
/// After its calls, a callback does nothing for so many times as long, or the program would stall.
const REST: u32 = 2;
const UNPOISONED: &str = "nothing panics under this lock";

static STAGE: OnceLock<Stage> = OnceLock::new();

thread_local!(static IS_CALLING: Cell<bool> = const { Cell::new(false) });

/// What all calls share. A thread can be suspended in any call into the JVM, so only `suspending`
/// and `redirecting` are held across one, and nobody waits for those.
pub struct Stage {
    pub vm: Vm,
    pub puppet: Class,
    /// The class file of `Puppet` as it is, and changed.
    pub files: [Vec<u8>; 2],
    pub monitor: RawMonitor,
    pub suspending: Mutex<()>,
    pub redirecting: Mutex<()>,
    /// `Workload.REDIRECTED`
    pub redirected: Object,
    /// How many calls that change a thread have begun, and how many have ended.
    pub changes: [AtomicU32; 2],
    plan: Plan,
    roles: RwLock<Arc<BTreeMap<&'static str, Object>>>,
    /// For each of the plan's calls, how often it was made.
    turns: Vec<AtomicU32>,
    /// For each caller, its calls, and the microsecond from which it acts again.
    callers: BTreeMap<&'static str, (Vec<usize>, AtomicU64)>,
    started: Instant,
    is_on: AtomicBool,
    findings: Mutex<Findings>,
}

pub fn play(vm: &Vm, plan: Plan) -> Outcome {
    let mut callers = BTreeMap::<_, (Vec<_>, _)>::new();
    (0..)
        .zip(&plan.calls)
        .for_each(|(index, call)| callers.entry(call.by).or_default().0.push(index));
    let file = |is_changed: bool| vm.call("puppetFile", is_changed);
    let stage = Stage {
        vm: *vm,
        puppet: Object::find_class("generated/Puppet")?,
        files: [file(false)?, file(true)?],
        monitor: vm.create_raw_monitor("scenario")?,
        suspending: Mutex::default(),
        redirecting: Mutex::default(),
        redirected: vm.call("role", "redirected")?,
        changes: Default::default(),
        roles: RwLock::default(),
        turns: plan.calls.iter().map(|_| AtomicU32::new(0)).collect(),
        callers,
        started: Instant::now(),
        is_on: AtomicBool::new(false),
        findings: Mutex::default(),
        plan,
    };
    let stage = STAGE.get_or_init(|| stage);
    natives::prepare(&stage.puppet)?;
    vm.run("pose", stage.plan.poses.join(" ").as_str())?;
    for _ in 0..stage.plan.phases {
        stage.play_phase()?;
        stage.note(None, vm.audit());
    }
    std::mem::take(&mut *stage.findings.lock().expect(UNPOISONED)).verdict()
}

/// Makes the calls of a callback or of the native method, unless it is resting.
pub fn act(occasion: Occasion) {
    let Some(stage) = STAGE.get().filter(|it| it.is_on.load(SeqCst) && !IS_CALLING.get()) else {
        return;
    };
    let Some((_, next)) = stage.callers.get(occasion.name) else { return };
    let begun = stage.started.elapsed();
    if begun.as_micros() as u64 >= next.load(SeqCst) {
        stage.make_calls(&occasion, || true);
        let ended = stage.started.elapsed();
        next.store((ended + (ended - begun) * REST).as_micros() as u64, SeqCst);
    }
}

impl Stage {
    fn play_phase(&'static self) -> Outcome {
        let Self { vm, plan, .. } = self;
        vm.run("begin", plan.work.join(" ").as_str())?;
        let mut roles = BTreeMap::new();
        for value in plan.calls.iter().flat_map(|call| &call.arguments).flat_map(|it| &it.values) {
            if let Value::Role(name) = value
                && !roles.contains_key(name)
            {
                roles.insert(*name, vm.call("role", *name)?);
            }
        }
        let _dropped_after_the_lock =
            std::mem::replace(&mut *self.roles.write().expect(UNPOISONED), roles.into());
        let names = ACTORS.into_iter().filter(|name| self.callers.contains_key(name));
        let actors = Outcome::<Vec<_>>::from_iter(
            names.map(|name| Ok((name, vm.call::<Thread>("actor", ())?))),
        )?;
        plan.sources().try_for_each(|source| (source.listen)(vm, act))?;
        self.is_on.store(true, SeqCst);
        let time = Duration::from_millis(plan.milliseconds.into());
        let (running, ended) = mpsc::channel::<()>();
        for (name, thread) in actors {
            let running = running.clone();
            vm.run_agent_thread(&thread, 5, move |_| {
                self.perform(name, time);
                drop(running);
                Ok(())
            })?;
        }
        drop(running);
        std::thread::sleep(time);
        _ = ended.recv();
        self.is_on.store(false, SeqCst);
        vm.remove_event_callbacks()?;
        Ok(vm.run("end", ())?)
    }

    fn perform(&self, name: &'static str, time: Duration) {
        let started = Instant::now();
        let goes_on = |round: &u32| {
            let elapsed = started.elapsed();
            *round < FEWEST_ROUNDS
                || elapsed < time
                || elapsed < time * OVERTIME && self.has_starved_callback()
        };
        for round in (0..).take_while(goes_on) {
            let is_in_time = || started.elapsed() < time * OVERTIME + GRACE;
            self.make_calls(&Occasion { name, ..Occasion::default() }, is_in_time);
            // Some states need a moment to come about, and some races need haste.
            if round % 4 == 0 {
                std::thread::sleep(Duration::from_micros(500));
            }
        }
    }

    fn has_starved_callback(&self) -> bool {
        let mut callbacks = self.callers.iter().filter(|(name, _)| !ACTORS.contains(name));
        callbacks.any(|(_, (calls, _))| FEW_TURNS.contains(&self.turns[calls[0]].load(SeqCst)))
    }

    fn make_calls(&self, occasion: &Occasion, goes_on: impl Fn() -> bool) {
        let Ok(jni) = Jni::current() else { return };
        let roles = Arc::clone(&self.roles.read().expect(UNPOISONED));
        IS_CALLING.set(true);
        for &index in self.callers[occasion.name].0.iter().take_while(|_| goes_on()) {
            let (call, turn): (&Call, _) =
                (&self.plan.calls[index], self.turns[index].fetch_add(1, SeqCst));
            super::call::Turn { stage: self, call, occasion, roles: &roles, jni, turn }.take();
        }
        IS_CALLING.set(false);
    }

    /// Keeps a failure, and of a rule only the first.
    pub fn note(&self, rule: Option<&str>, outcome: Outcome) {
        if outcome.is_err() {
            let mut findings = self.findings.lock().expect(UNPOISONED);
            match rule {
                Some(rule) => findings.rule(rule, || outcome),
                None => findings.check(|| outcome),
            }
        }
    }
}
