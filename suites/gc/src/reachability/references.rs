//! Soft, weak and phantom references, and their queues.

use super::{all_modes, is_a_mode_of_its_own, small_heap, times};
use crate::assume;
use jvm_conform_case::prelude::*;

/// As many as `reachability.WeakReferences` makes.
const OBJECTS: usize = 500;

/// What `refersTo` answers where the JDK has it.
fn refers_to(jvm: &Jvm, answer: &'static str) -> &'static str {
    if jvm.release() >= 16 { answer } else { "absent" }
}

/// The weak and phantom references to an object are cleared and enqueued, once each, when it is no
/// longer reachable and not before; one that is unreachable itself or was cleared by hand is not
/// enqueued. Weak references are cleared atomically with those to the objects that lead to theirs,
/// and not while a soft reference remains.
#[jvm_test(
    requires = is_a_mode_of_its_own(gc),
    guest = "reachability.WeakReferences",
    flags = [small_heap(gc)],
    each(gc = all_modes()),
    covers = ["WeakReference.get", "PhantomReference.get", "Reference.refersTo", "ReferenceQueue.remove"],
)]
fn weak_and_phantom_follow_reachability(jvm: Jvm, gc: Collector) -> Outcome {
    let run = jvm.run()?;
    let (states, enqueued) = (run.facts::<String>("weak")?, run.facts::<String>("enqueued")?);
    check_eq!((states.len(), enqueued.len()), (2, 2), "the number of rounds");
    // Round N drops the objects whose index is N modulo 5.
    for (round, (states, enqueued)) in (1..).zip(states.iter().zip(&enqueued)) {
        let state = |index: usize| if (1..=round).contains(&(index % 5)) { 'c' } else { 'r' };
        check_eq!(*states, (0..OBJECTS).map(state).collect::<String>(), "round {round}'s states");
        let dropped = (round..OBJECTS).step_by(5);
        let mut due: Vec<_> =
            dropped.flat_map(|index| [format!("weak{index}"), format!("phantom{index}")]).collect();
        let mut enqueued: Vec<_> = enqueued.split_whitespace().collect();
        due.sort();
        enqueued.sort();
        check_eq!(enqueued, due, "the queue in round {round}");
    }
    // Two references to a chain's tail and two to its head, which is dropped before the third report.
    let chain = run.facts::<String>("chain")?;
    let atomic = ["rrrr", "rrcc", "cccc"].map(|third| ["rrrr", "rrrr", third, "cccc"]);
    check!(atomic.iter().any(|states| chain == states), "the chain went through {chain:?}");
    let softly = run.facts::<String>("softly")?;
    check!(!softly.contains(&"cr".into()), "a weak reference was cleared before a soft one");
    run.check_facts(&[
        ("wrong referents", times(2, "0")),
        ("live phantom refers to its object", times(2, refers_to(&jvm, "true"))),
        ("live phantom refers to null", times(2, refers_to(&jvm, "false"))),
        ("enqueued phantom refers to null", times(2, refers_to(&jvm, "true"))),
    ])
}

/// All soft references to softly reachable objects, young or old, are cleared before an
/// `OutOfMemoryError` and then enqueued, so a soft cache never exhausts the heap. One whose
/// referent is strongly reachable stays.
#[jvm_test(
    guest = "reachability.SoftReferences",
    flags = [small_heap(gc)],
    each(gc = Collector::reclaiming_on_any_jvm()),
    covers = ["SoftReference.get"],
)]
fn soft_ones_are_cleared_before_memory_runs_out(jvm: Jvm, gc: Collector) -> Outcome {
    // ZGC may answer a failed allocation with a cycle that began for another cause. Its own timers
    // bring that about now and then; rivals do it in every run, so that the verdict is steady.
    let has_rivals = gc == Collector::Z;
    let jvm = assume::defaults(&jvm, &assume::SURVIVAL);
    let mut expected = vec![
        ("held one stays", "true"),
        ("uncleared at the error", "0"),
        ("weak one is cleared", "true"),
        ("not enqueued", "0"),
        ("left in the queue", "null"),
        ("cache fits", "true"),
    ];
    expected.extend(has_rivals.then_some(("cleared in spite of other collections", "true")));
    jvm.args(has_rivals.then_some("rivals")).run()?.check_facts(&expected)
}

/// `clear` and `enqueue` need no collector, so they also work under Epsilon, which clears nothing
/// itself. `clear` does not enqueue; `enqueue` works once, needs a queue, and from 9 on clears.
#[jvm_test(
    guest = "reachability.ByHand",
    flags = ["-Xmx256m", "-XX:-DisableExplicitGC"],
    each(gc = [Serial, Epsilon, Gencon, NoGc]),
    variants = [16],
    covers = ["Reference.clear", "Reference.enqueue", "Reference.refersTo", "ReferenceQueue.poll"],
)]
fn clearing_and_enqueueing_by_hand(jvm: Jvm, gc: Collector) -> Outcome {
    let run = jvm.run()?;
    let emptied = run.facts::<bool>("empty after enqueue")?;
    jvm.observe("enqueue clears", format_args!("{emptied:?}"));
    if jvm.release() >= 9 {
        check_eq!(emptied, [true; 3]);
    }
    check_eq!(run.fact::<bool>("garbage is cleared")?, gc.reclaims());
    // The three values are for the three kinds of reference. `refersTo` came in 16.
    jvm.common_snapshot(run.fact_table([
        "refers to the referent",
        "refers to another",
        "refers to null after clear",
        "get after clear",
        "queue after clear",
        "first enqueue",
        "second enqueue",
        "polled",
        "enqueue after poll",
        "queue at the end",
        "enqueue without a queue",
    ]))
}
