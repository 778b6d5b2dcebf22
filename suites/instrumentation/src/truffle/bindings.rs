//! Bindings that come and go while a tree is live, alone, side by side and across threads.

use super::scenario::scenarios;
use jvm_conform_case::prelude::*;

/// A binding sees what is entered between its attachment and its disposal, even if either happens
/// in the middle of an execution. The next execution removes the wrappers that nobody needs.
#[jvm_test(requires = "truffle", covers = ["EventBinding.dispose", "EventBinding.isDisposed"])]
fn binding_sees_only_its_lifetime(jvm: Jvm) -> Outcome {
    let [between, during] =
        scenarios(&jvm, ["Bindings.betweenExecutions", "Bindings.duringExecution"])?;
    between.ran("attached before parsing", 13, ">6+7 6+7=13")?;
    between.ran("disposed", 13, "")?;
    between.ran("attached again", 13, ">6+7 6+7=13")?;
    between.ran("exchanged", 13, "6+7 6 7")?;
    check_eq!(between.facts::<bool>("disposed of")?, [false, true]);
    check_eq!(between.facts::<String>("wrapped")?, ["6+7", "", "6+7 6 7"]);

    during.ran("attached", 4, "3 f() 1+2 1 2 4")?;
    during.ran("disposed", 4, "f() 1+2 1 2 g()")?;
    during.ran("disposed by itself", 13, ">6+7")
}

/// The event node of a binding that was disposed of is told so when its place next runs.
#[jvm_test(requires = "truffle", covers = ["ExecutionEventNode.onDispose"])]
fn event_node_learns_of_its_disposal(jvm: Jvm) -> Outcome {
    let [disposal] = scenarios(&jvm, ["Bindings.disposal"])?;
    disposal.ran("attached", 13, "")?;
    disposal.saw("before the next execution", "")?;
    disposal.gave("one left", 13)?;
    // The other binding's node may be made anew, and is then disposed of as well.
    let told = disposal.events("one left")?;
    check_eq!(told.iter().filter(|name| *name == "first").count(), 1, "calls in {told:?}");
    disposal.ran("none left", 13, "last")
}

/// Listeners and event nodes of several instruments are notified in the order of attachment, of an
/// entry as of a return or an exception.
#[jvm_test(
    requires = "truffle",
    covers = [
        "Instrumenter.attachExecutionEventListener",
        "Instrumenter.attachExecutionEventFactory",
    ],
)]
fn instruments_are_notified_in_order(jvm: Jvm) -> Outcome {
    let [order] = scenarios(&jvm, ["Bindings.order"])?;
    let steps = [
        ("abc", "abc", "6+7", "=13", "13"),
        ("bc", "bc", "6+7", "=13", "13"),
        ("bca", "bca", "6+7", "=13", "13"),
        ("throwing", "bca", "6+throw(7)", "!error7", "TinyException error7"),
    ];
    let mut exit_orders = Vec::new();
    for (step, bindings, node, exit, result) in steps {
        let from_each = |event: String| -> Vec<String> {
            bindings.chars().map(|binding| format!("{binding}:{event}")).collect()
        };
        let (entries, exits) = (from_each(format!(">{node}")), from_each(format!("{node}{exit}")));
        order.gave(step, result)?;
        order.saw_in_any_order(step, &[entries.join(" "), exits.join(" ")].join(" "))?;
        let events = order.events(step)?;
        let (first, last) = events.split_at(bindings.len());
        check_eq!(first, entries, "the entries of `{step}`");
        exit_orders.push(last.iter().flat_map(|event| event.get(..1)).collect::<String>());
    }
    check_eq!(exit_orders, steps.map(|step| step.1), "the order of exits");
    Ok(())
}

/// While one thread attaches and disposes of bindings, four others that run the tree get the right
/// results, and a binding that stays counts every addition. Thread listeners learn of each thread.
#[jvm_test(
    requires = "truffle",
    covers = ["Instrumenter.attachThreadsListener", "Instrumenter.attachThreadsActivationListener"],
)]
fn threads_are_seen_and_lose_no_event(jvm: Jvm) -> Outcome {
    const EXECUTIONS: u64 = 4 * 150;
    const EXPRESSIONS: u64 = 10 * EXECUTIONS;

    let [racing, listeners] = scenarios(&jvm, ["Threads.racing", "Threads.listeners"])?;
    check_eq!(racing.fact::<u64>("total")?, 26 * EXECUTIONS);
    check_eq!(racing.fact::<u64>("steady")?, 4 * EXECUTIONS);
    // Of three rounds, a passing binding is there for all of one and for any part of the others.
    check_within!(racing.fact::<u64>("passing")?, EXPRESSIONS / 3..=EXPRESSIONS);

    listeners.saw("attached", "initialized:main")?;
    listeners.ran("on the worker", 13, "initialized:worker")?;
    listeners.saw("left", "left:main")?;
    listeners.saw("entered", "entered:main")?;
    listeners.saw_in_any_order("closed", "disposed:main disposed:worker")
}
