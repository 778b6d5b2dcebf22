//! Generated heaps and flags. The flags and their ranges come from the JVM itself.

pub mod flags;
mod heaps;
mod manageable;
mod openj9;

use jvm_conform_case::prelude::*;

/// Each collector that reclaims memory, in each of its modes.
pub const COLLECTORS: [Collector; 8] = [
    Collector::Serial,
    Collector::Parallel,
    Collector::G1,
    Collector::Shenandoah,
    Collector::GenerationalShenandoah,
    Collector::Z,
    Collector::GenerationalZ,
    Collector::Cms,
];

/// The collector that a case's flags select, in its default mode.
fn collector_of(jvm: &Jvm) -> Collector {
    let is_selected = |gc: &Collector| gc.is_selected_by(&jvm.setup().flags);
    Collector::of_any_jvm().find(is_selected).expect("each case has a collector")
}
