//! The collector's work, as `AllocationContextStats` sees it at each pause.

mod charging;
mod kinds;
mod pauses;

use crate::provoke::HEAP;
use jvm_conform_case::prelude::*;
use jvm_conform_case::{AllocationContextStats, Amount, ContextUsage, PauseKind, PauseRecord};

const STOP_THE_WORLD: [Collector; 3] = [Collector::Serial, Collector::Parallel, Collector::G1];
const FLAGS: [&[&str]; 2] = [&HEAP, &["-XX:+UsePerfData", "-XX:ParallelGCThreads=2"]];
const KIB: i32 = 1024;

/// The accounts, with the guest `contexts.Tenant` to allocate in them.
struct Tenant<'a> {
    vm: &'a Vm,
    stats: &'static AllocationContextStats,
    empty_array_bytes: u64,
}

/// Arrays of one length that the guest has allocated in one context.
struct Shelf {
    arrays: Object,
    length: i32,
    allocated: i32,
    held: i32,
}

impl<'a> Tenant<'a> {
    fn start(vm: &'a Vm) -> Outcome<Self> {
        Object::find_class("support/Provoke")?.call_static::<()>("settle", ())?;
        let stats = AllocationContextStats::start()?;
        vm.run("prepare", !stats.samples_allocations())?;
        let empty: Object = agent::Primitive::new_array(&[0_u8; 0])?;
        Ok(Self { vm, stats, empty_array_bytes: vm.get_object_size(&empty)? as u64 })
    }

    /// Allocates `held * stride` arrays, and holds the first of each stride.
    fn allocate(&self, context: i32, held: i32, stride: i32, length: i32) -> Outcome<Shelf> {
        let arrays = self.vm.call("allocate", (context, held, stride, length))?;
        Ok(Shelf { arrays, length, allocated: held * stride, held })
    }

    fn release(&self, shelf: &mut Shelf, count: i32) -> Outcome {
        shelf.held -= count;
        Ok(self.vm.run("release", (&shelf.arrays, count))?)
    }

    /// The length is a multiple of any object alignment, so it just adds to an empty array's size.
    fn amount(&self, arrays: i32, length: i32) -> Amount {
        let objects = arrays as u64;
        Amount { objects, bytes: objects * (self.empty_array_bytes + length as u64) }
    }

    /// The figures of a context in which all but what the shelf holds has been freed.
    fn usage(&self, shelf: &Shelf) -> ContextUsage {
        let [allocated, live] = [shelf.allocated, shelf.held].map(|n| self.amount(n, shelf.length));
        ContextUsage { allocated, live }
    }

    /// Runs a step of `support.Provoke`, and returns the records since the last one.
    fn provoke(&self, step: &str) -> Outcome<Vec<PauseRecord>> {
        Object::find_class("support/Provoke")?.call_static::<()>("step", step)?;
        Ok(self.stats.take_records()?)
    }

    /// Provokes a young or a full pause, which must be the only one since the last records.
    #[track_caller]
    fn pause(&self, kind: PauseKind) -> Outcome<PauseRecord> {
        let mut records = match kind {
            PauseKind::Full => {
                self.vm.force_garbage_collection()?;
                self.stats.take_records()?
            }
            _ => self.provoke("Young")?,
        };
        check_eq!(kinds_of(&records), [kind], "the list of pauses");
        Ok(records.remove(0))
    }

    /// Runs a concurrent cycle, and returns the records of its first pause and of its remark.
    /// Cleanup, which is not announced before JDK 11, must leave the figures as they are.
    #[track_caller]
    fn cycle(&self) -> Outcome<[PauseRecord; 2]> {
        let records = self.provoke("Cycle")?;
        let all = [PauseKind::Young, PauseKind::Remark, PauseKind::Cleanup];
        let announced = if self.vm.release() < 11 { &all[..2] } else { &all };
        check_eq!(kinds_of(&records), announced, "the list of pauses");
        if let Some(cleanup) = records.get(2) {
            check_eq!(cleanup.contexts, records[1].contexts, "the record of cleanup");
        }
        Ok([records[0].clone(), records[1].clone()])
    }
}

fn kinds_of(records: &[PauseRecord]) -> Vec<PauseKind> {
    records.iter().map(|record| record.kind).collect()
}
