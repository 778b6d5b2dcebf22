//! Finds raw monitors that a callback enters and nobody exits.
//!
//! The next thread that wants such a monitor hangs, so it is recorded as soon as its callback
//! returns. A later exit takes the record back.

use super::log::Entry;
use super::scope::Origin;
use super::site::Site;
use crate::Kind;
use std::cell::RefCell;
use std::mem::ManuallyDrop;

struct Held {
    monitor: usize,
    site: &'static Site,
    recorded: Option<&'static Entry>,
}

thread_local! {
    /// It has no destructor, since a thread still gets events after its destructors have run.
    static HELD: ManuallyDrop<RefCell<Vec<Held>>> =
        const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

impl Held {
    fn record(&mut self) {
        self.recorded.get_or_insert_with(|| self.site.report(Kind::HeldMonitor, "", 1));
    }

    fn release(self) {
        self.recorded.inspect(|entry| entry.add(-1));
    }
}

/// How many entries of monitors this thread holds.
pub fn count() -> usize {
    HELD.with(|held| held.borrow().len())
}

pub fn enter(monitor: usize, origin: &Origin) {
    let mut entered = Held { monitor, site: origin.site(), recorded: None };
    // The watcher does not see such a function return.
    if entered.site.is_in_entry_point() && !entered.site.is_in_unload() {
        entered.record();
    }
    HELD.with(|held| held.borrow_mut().push(entered));
}

pub fn exit(monitor: usize) {
    HELD.with(|held| {
        let mut held = held.borrow_mut();
        if let Some(index) = held.iter().rposition(|it| it.monitor == monitor) {
            held.remove(index).release();
        }
    });
}

pub fn destroy(monitor: usize) {
    HELD.with(|held| {
        held.borrow_mut().extract_if(.., |it| it.monitor == monitor).for_each(Held::release);
    });
}

/// `before` is the [`count`] as the callback began.
pub fn leave_callback(callback: &str, before: usize) {
    // Some agents keep their lock from then on, to keep their other callbacks out.
    if callback != "VMDeath" {
        HELD.with(|held| held.borrow_mut().iter_mut().skip(before).for_each(Held::record));
    }
}
