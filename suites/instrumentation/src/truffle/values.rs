//! Instruments that look at the values which a program computes and allocates.

use super::scenario::scenarios;
use jvm_conform_case::prelude::*;

/// An event node gets the values of the children that its input filter selects, numbered among
/// those. Values that it saves survive nested nodes, and one that never came is null.
#[jvm_test(
    requires = "truffle",
    covers = [
        "ExecutionEventNode.onInputValue",
        "ExecutionEventNode.saveInputValue",
        "ExecutionEventNode.getSavedInputValues",
    ],
)]
fn inputs_are_the_operands(jvm: Jvm) -> Outcome {
    let [inputs] = scenarios(&jvm, ["Values.inputs"])?;
    inputs.ran("all", 10, ">6+f() 6+f()[0]6=6 6+f()[1]f()=4 6+f()=10")?;
    inputs.ran("calls", 10, ">6+f() 6+f()[0]f()=4 6+f()=10")?;
    inputs.ran("none", 10, ">6+f() 6+f()=10")?;
    inputs.ran("saved", 10, "[1, 2] [3, 4] [3, 7]")?;
    inputs.ran("saved before a throw", "TinyException error2", "[1, null]")
}

/// A fragment that an instrument parses inline runs in the frame of its place. It changes the
/// program's result only by writing to a variable, and only while its binding lasts.
#[jvm_test(requires = "truffle", covers = ["TruffleInstrument.Env.parseInline"])]
fn inline_fragment_shares_the_frame(jvm: Jvm) -> Outcome {
    let [fragments] = scenarios(&jvm, ["Values.fragments"])?;
    fragments.ran("reading", 7, "106 107")?;
    fragments.ran("throwing", 7, "error6 error7")?;
    fragments.ran("malformed", 7, "expected '' at index 1")?;
    fragments.ran("writing", 13, "12")?;
    fragments.ran("removed", 7, "")
}

/// An allocation listener hears before and after each allocation and reallocation of the languages
/// in its filter, nested ones in the opposite order. The reporter is active only while one listens.
#[jvm_test(
    requires = "truffle",
    covers = [
        "Instrumenter.attachAllocationListener",
        "AllocationReporter.onEnter",
        "AllocationReporter.onReturnValue",
        "AllocationReporter.isActive",
    ],
)]
fn allocations_are_reported_in_pairs(jvm: Jvm) -> Outcome {
    let [allocations] = scenarios(&jvm, ["Values.allocations"])?;
    let events = ">tiny:null:0..? >tiny:null:0..? tiny:buffer4:0..4 tiny:buffer12:0..12 \
                  >tiny:buffer12:12..32 tiny:buffer32:12..32";
    allocations.ran("any language", 32, events)?;
    allocations.ran("disposed", 32, "")?;
    allocations.ran("this language", 32, events)?;
    allocations.ran("other language", 32, "")?;
    check_eq!(allocations.facts::<bool>("active")?, [false, true, false]);
    Ok(())
}
