//! The books: which object is charged to which context, and in which pause it was freed.

use super::{Amount, ContextUsage, PauseKind, PauseRecord};
use jvm_conform_jvmti::{Error, Result, WeakObject};
use std::collections::BTreeMap;
use std::mem::take;
use std::sync::atomic::{AtomicUsize, Ordering};

struct Charge {
    context: i32,
    amount: Amount,
    handle: WeakObject,
    /// Up to JDK 15, `ObjectFree` comes before the pause ends.
    confirmed: bool,
}

#[derive(Default)]
pub(super) struct Accounts {
    /// Tags count up from 1, and none is used twice.
    last_tag: i64,
    last_tag_before_clear: i64,
    pauses: u64,
    live: BTreeMap<i64, Charge>,
    /// The pause that freed each credited object whose `ObjectFree` is still to come, by tag.
    unconfirmed: BTreeMap<i64, u64>,
    /// Deleting a handle takes JNI, which a pause does not allow.
    spent_handles: Vec<WeakObject>,
    contexts: BTreeMap<i32, ContextUsage>,
    /// One of G1's young pauses comes with the count to which it brought that collector.
    records: Vec<(PauseRecord, Option<u64>)>,
    contradiction: Option<&'static str>,
}

impl Accounts {
    /// Returns the old books, whose handles the caller drops.
    pub fn clear(&mut self) -> Self {
        let Self { last_tag, pauses, contradiction, .. } = *self;
        let last_tag_before_clear = last_tag;
        let empty =
            Self { last_tag, last_tag_before_clear, pauses, contradiction, ..Self::default() };
        std::mem::replace(self, empty)
    }

    pub fn is_charged(&self, tag: i64) -> bool {
        self.live.contains_key(&tag)
    }

    /// Returns the tag for the object.
    pub fn charge(&mut self, context: i32, bytes: u64, handle: WeakObject) -> i64 {
        let amount = Amount { objects: 1, bytes };
        let usage = self.contexts.entry(context).or_default();
        *usage = ContextUsage { allocated: usage.allocated + amount, live: usage.live + amount };
        self.last_tag += 1;
        self.live.insert(self.last_tag, Charge { context, amount, handle, confirmed: false });
        self.last_tag
    }

    pub fn take_spent_handles(&mut self) -> Vec<WeakObject> {
        take(&mut self.spent_handles)
    }

    pub fn record(&mut self, kind: PauseKind, g1_count: Option<u64>) {
        self.pauses += 1;
        for (tag, charge) in take(&mut self.live) {
            if is_cleared(&charge.handle) {
                self.credit(tag, charge);
                continue;
            }
            if charge.confirmed {
                self.contradiction = Some("an ObjectFree for an object that it has kept");
            }
            self.live.insert(tag, charge);
        }
        self.records.push((
            PauseRecord { kind, mixed: Some(false), contexts: self.contexts.clone() },
            g1_count,
        ));
    }

    fn credit(&mut self, tag: i64, charge: Charge) {
        let usage = self.contexts.entry(charge.context).or_default();
        usage.live = usage.live - charge.amount;
        if !charge.confirmed {
            self.unconfirmed.insert(tag, self.pauses);
        }
        self.spent_handles.push(charge.handle);
    }

    /// Notes an `ObjectFree`.
    pub fn confirm(&mut self, tag: i64) {
        let was_due = match self.live.get_mut(&tag) {
            Some(charge) => !std::mem::replace(&mut charge.confirmed, true),
            None => self.unconfirmed.remove(&tag).is_some() || tag <= self.last_tag_before_clear,
        };
        if !was_due {
            self.contradiction = Some("an ObjectFree twice, or for a tag that was never set");
        }
    }

    pub fn pauses(&self) -> u64 {
        self.pauses
    }

    pub fn take_records(&mut self) -> Vec<(PauseRecord, Option<u64>)> {
        take(&mut self.records)
    }

    pub fn unconfirmed_up_to(&self, pause: u64) -> usize {
        self.unconfirmed.values().filter(|freed_in| **freed_in <= pause).count()
    }

    /// Whether `ObjectFree` agrees with what was credited up to this pause.
    pub fn verify_up_to(&self, pause: u64) -> Result<()> {
        match (self.contradiction, self.unconfirmed_up_to(pause)) {
            (Some(contradiction), _) => Err(Error::Malformed(contradiction.into())),
            (None, 0) => Ok(()),
            (None, missing) => {
                Err(Error::Malformed(format!("no ObjectFree for {missing} freed objects")))
            }
        }
    }
}

/// Answers inside a pause, where `IsSameObject` may not be called.
fn is_cleared(handle: &WeakObject) -> bool {
    const TYPE_BITS: usize = 0b11;
    let slot = handle.raw().map_addr(|address| address & !TYPE_BITS).cast::<usize>();
    // SAFETY: `PauseCounters::find` admits only HotSpot's G1, Serial and Parallel. There a handle
    // is the address of an aligned word, which lasts until the handle is deleted and which the
    // collector sets to 0 when it frees the object.
    unsafe { AtomicUsize::from_ptr(slot) }.load(Ordering::Relaxed) == 0
}
