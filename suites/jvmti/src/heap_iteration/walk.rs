//! The two walks over the whole heap, as a parameter.

use crate::support::scene::Scene;
use jvm_conform_case::agent::{HeapCallbacks, HeapDetail, HeapQuery, HeapReport, HeapVisit};
use jvm_conform_case::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Walk {
    FollowReferences,
    IterateThroughHeap,
}

impl Parameter for Walk {
    fn configure(self, setup: &mut Setup) {
        setup.covers.push(self.label());
    }
}

impl Walk {
    /// The callback that only this walk uses.
    pub fn own_callback(self) -> HeapCallbacks {
        match self {
            Self::FollowReferences => HeapCallbacks::REFERENCE,
            Self::IterateThroughHeap => HeapCallbacks::OBJECT,
        }
    }

    fn run(
        self,
        vm: &Vm,
        query: HeapQuery,
        visit: impl FnMut(&mut HeapReport) -> HeapVisit + Send,
    ) -> Outcome {
        Ok(match self {
            Self::FollowReferences => vm.follow_references(query, None, visit),
            Self::IterateThroughHeap => vm.iterate_through_heap(query, visit),
        }?)
    }

    /// Visits everything, and keeps what `select` returns.
    pub fn collect<T: Send>(
        self,
        vm: &Vm,
        query: HeapQuery,
        mut select: impl FnMut(&mut HeapReport) -> Option<T> + Send,
    ) -> Outcome<Vec<T>> {
        let mut kept = Vec::new();
        self.run(vm, query, |report| {
            kept.extend(select(report));
            HeapVisit::OBJECTS
        })?;
        Ok(kept)
    }

    pub fn lines(self, vm: &Vm, scene: &Scene, query: HeapQuery) -> Outcome<Vec<String>> {
        self.collect(vm, query, |report| scene.line(report))
    }

    /// Asks to abort at the first report that `is_last`, and counts the callbacks after it.
    pub fn callbacks_after_abort(
        self,
        vm: &Vm,
        is_last: impl Fn(&HeapDetail) -> bool + Sync,
    ) -> Outcome<usize> {
        let mut late = None;
        self.run(vm, HeapQuery::EVERYTHING, |report| match &mut late {
            None if is_last(&report.detail) => {
                late = Some(0);
                HeapVisit::ABORT | HeapVisit::OBJECTS
            }
            None => HeapVisit::OBJECTS,
            Some(count) => {
                *count += 1;
                HeapVisit::OBJECTS
            }
        })?;
        let Some(late) = late else { fail!("the callback that was to abort never came") };
        Ok(late)
    }
}
