//! What each allocation context has allocated and still holds, at every pause.

mod accounts;
mod counters;
mod mixed;
mod natives;
mod record;

pub use record::{Amount, ContextUsage, PauseKind, PauseRecord};

use accounts::Accounts;
use counters::PauseCounters;
use jvm_conform_jvmti::events::{
    GarbageCollectionFinish, GarbageCollectionStart, ObjectFree, SampledObject, VMInit, patience,
};
use jvm_conform_jvmti::{Capabilities, Error, Jvmti, Object, Phase, Primitive, Result};
use mixed::PauseLog;
use std::cell::Cell;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock};

/// The path and the source of `conform.Contexts`, for a suite's `guests`.
pub const GUEST: (&str, &str) =
    ("conform/Contexts.java", include_str!("../java/conform/Contexts.java"));

const CAPABILITIES: [&str; 3] = [
    "can_tag_objects",
    "can_generate_object_free_events",
    "can_generate_garbage_collection_events",
];
const SAMPLING: &str = "can_generate_sampled_object_alloc_events";
/// A thread's local storage holds its context, or this.
const NO_CONTEXT: usize = 0;
const UNPOISONED: &str = "nothing panics under this lock";

static STATS: OnceLock<AllocationContextStats> = OnceLock::new();

thread_local! {
    static SAMPLED: Cell<bool> = const { Cell::new(false) };
}

/// Charges what a thread allocates to the context that it has entered with `conform.Contexts`,
/// credits it when the collector frees it, and leaves a record at each pause of G1, Serial or
/// Parallel. See `docs/allocation-contexts.md`.
pub struct AllocationContextStats {
    /// An environment of its own, so that the case's tags and callbacks stay the case's.
    env: Jvmti,
    samples: bool,
    /// Never held across a call into the JVM, so that a pause can always take it.
    accounts: Mutex<Accounts>,
    object_freed: Condvar,
    log: Mutex<Option<PauseLog>>,
}

impl AllocationContextStats {
    /// Starts the accounts, once per JVM, in a case's `on_load` or in its body.
    pub fn start() -> Result<&'static Self> {
        let env = Jvmti::new()?;
        let samples = env.get_potential_capabilities()?.contains(SAMPLING);
        let (accounts, object_freed, log) = Default::default();
        if STATS.set(Self { env, samples, accounts, object_freed, log }).is_err() {
            return Err(Error::Usage("AllocationContextStats was started twice".into()));
        }
        let stats = Self::started()?;
        env.add_capabilities(Capabilities::named(CAPABILITIES)?)?;
        if samples {
            env.add_capabilities(Capabilities::named([SAMPLING])?)?;
            env.set_heap_sampling_interval(0)?;
        }
        if env.get_phase()? == Phase::Live {
            stats.listen()?;
        } else {
            env.on(move |_, _: VMInit| stats.listen())?;
            env.enable::<VMInit>(None)?;
        }
        Ok(stats)
    }

    fn started() -> Result<&'static Self> {
        STATS.get().ok_or_else(|| Error::Usage("AllocationContextStats was not started".into()))
    }

    /// Whether allocations are charged by themselves. If not, as on JDK 8, only those count that
    /// the guest passes to `Contexts.charge`.
    pub fn samples_allocations(&self) -> bool {
        self.samples
    }

    /// Forgets all figures and records. What was charged before is never credited, and threads
    /// stay in their contexts.
    pub fn clear(&self) {
        let _dropped_after_the_lock = self.accounts().clear();
    }

    /// Credits what has been freed, and records a young or mixed pause, or a full one. It is
    /// called at the end of each.
    pub fn update(&self, full: bool) {
        self.accounts().record(if full { PauseKind::Full } else { PauseKind::Young }, None);
    }

    /// Credits what has been freed, and records a remark pause. It is called at the end of each.
    pub fn update_at_remark(&self) {
        self.accounts().record(PauseKind::Remark, None);
    }

    /// Removes and returns the records so far, oldest first. It waits until `ObjectFree` has come
    /// for each object that they credit, and fails if one is missing or came for another.
    pub fn take_records(&self) -> Result<Vec<PauseRecord>> {
        let mut accounts = self.accounts();
        let (records, last_pause) = (accounts.take_records(), accounts.pauses());
        let is_pending = |accounts: &mut Accounts| accounts.unconfirmed_up_to(last_pause) > 0;
        let waited = self.object_freed.wait_timeout_while(accounts, patience(), is_pending);
        waited.expect(UNPOISONED).0.verify_up_to(last_pause)?;
        let was_mixed = self.log.lock().expect(UNPOISONED).as_mut().map(PauseLog::so_far);
        let told = |(record, g1_count): (PauseRecord, Option<u64>)| PauseRecord {
            mixed: g1_count.map_or(record.mixed, |count| was_mixed.as_ref()?(count)),
            ..record
        };
        Ok(records.into_iter().map(told).collect())
    }

    fn accounts(&self) -> MutexGuard<'_, Accounts> {
        self.accounts.lock().expect(UNPOISONED)
    }

    fn listen(&'static self) -> Result<()> {
        let counters = Arc::new(PauseCounters::find()?);
        if counters.g1_count().is_some() {
            let log = PauseLog::start(|| counters.g1_count().unwrap_or_default());
            *self.log.lock().expect(UNPOISONED) = log.ok();
        }
        let at_start = Arc::clone(&counters);
        self.env.on(move |_, _: GarbageCollectionStart| {
            at_start.start_pause();
            Ok(())
        })?;
        self.env.on(move |_, _: GarbageCollectionFinish| {
            match counters.finish_pause() {
                Some(PauseKind::Young) => {
                    self.accounts().record(PauseKind::Young, counters.g1_count())
                }
                Some(PauseKind::Full) => self.update(true),
                Some(PauseKind::Remark) => self.update_at_remark(),
                Some(PauseKind::Cleanup) => self.accounts().record(PauseKind::Cleanup, None),
                None => {}
            }
            Ok(())
        })?;
        self.env.on(move |_, free: ObjectFree| {
            self.accounts().confirm(free.tag);
            self.object_freed.notify_all();
            Ok(())
        })?;
        self.env.enable::<ObjectFree>(None)?;
        self.env.enable::<GarbageCollectionStart>(None)?;
        self.env.enable::<GarbageCollectionFinish>(None)?;
        if self.samples {
            self.env.on(move |_, SampledObject(object)| {
                SAMPLED.set(true);
                self.charge(&object)
            })?;
            self.env.enable::<SampledObject>(None)?;
        }
        Ok(())
    }

    fn enter(&self, context: i32) -> Result<()> {
        if context <= 0 {
            return Err(Error::Usage(format!("the context {context} is not positive")));
        }
        self.leave()?;
        if self.samples {
            allocate_until_sampled()?;
        }
        self.env.set_thread_local_storage(None, context as usize)
    }

    fn leave(&self) -> Result<()> {
        self.env.set_thread_local_storage(None, NO_CONTEXT)
    }

    fn charge(&self, object: &Object) -> Result<()> {
        let context = self.env.get_thread_local_storage(None)?;
        if context == NO_CONTEXT {
            return Ok(());
        }
        let earlier_tag = self.env.get_tag(object)?;
        if self.accounts().is_charged(earlier_tag) {
            return Ok(());
        }
        let (bytes, handle) = (self.env.get_object_size(object)?, object.downgrade()?);
        let tag = self.accounts().charge(context as i32, bytes as u64, handle);
        let _dropped_after_the_lock = self.accounts().take_spent_handles();
        self.env.set_tag(object, tag)
    }
}

/// A thread that is older than the accounts first has to use up its buffer and its old interval.
fn allocate_until_sampled() -> Result<()> {
    const FILLER: [u8; 256] = [0; _];
    const ATTEMPTS: usize = (256 << 20) / FILLER.len();
    let is_sampled = |elements: &[u8]| {
        SAMPLED.set(false);
        u8::new_array(elements).map(|_| SAMPLED.get())
    };
    for _ in 0..ATTEMPTS {
        // The filler alone may have been sampled outside the old buffer.
        if is_sampled(&FILLER)? && is_sampled(&[])? {
            return Ok(());
        }
    }
    Err(Error::Malformed("no samples at an interval of 0".into()))
}
