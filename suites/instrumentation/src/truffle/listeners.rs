//! Listeners for sources, sections, contexts and output.

use super::scenario::{Scenario, scenarios};
use jvm_conform_case::prelude::*;

/// A listener hears once of each source or section that is loaded, or of each source that runs,
/// and of earlier ones only if it asks. A binding that was only created is silent until attached.
#[jvm_test(
    requires = "truffle",
    covers = [
        "Instrumenter.attachLoadSourceListener",
        "Instrumenter.attachExecuteSourceListener",
        "Instrumenter.attachLoadSourceSectionListener",
        "Instrumenter.createLoadSourceBinding",
        "Instrumenter.createExecuteSourceBinding",
        "Instrumenter.createLoadSourceSectionBinding",
        "Instrumenter.visitLoadedSourceSections",
        "Instrumenter.querySourceSections",
        "EventBinding.attach",
    ],
)]
fn sources_and_sections_are_announced_once(jvm: Jvm) -> Outcome {
    let [loaded, executed, sections] =
        scenarios(&jvm, ["Loading.loadedSources", "Loading.executedSources", "Loading.sections"])?;
    loaded.saw("attached", "all:old")?;
    loaded.saw("created and attached", "created:old")?;
    loaded.saw("parsed", "all:new later:new")?;
    loaded.ran("executed", 13, "")?;
    loaded.saw("disposed", "later:last")?;

    executed.saw("attached", "all:old")?;
    executed.saw("parsed", "")?;
    executed.ran("executed", 13, "all:new later:new all:library later:library")?;
    executed.ran("executed again", 13, "")?;
    executed.saw_in_any_order("created and attached", "created:old created:new created:library")?;
    check_sections(&sections)
}

fn check_sections(sections: &Scenario) -> Outcome {
    sections.saw("attached", "all:1+2")?;
    sections.saw("parsed", "all:6+7 later:6+7")?;
    sections.ran("executed", 13, "")?;
    sections.saw_in_any_order("created and attached", "1+2 6+7")?;
    sections.saw_in_any_order("visited", "1+2 6+7")?;
    sections.saw_in_any_order("queried", "1+2 1 2 6+7 6 7")?;
    check_eq!(sections.fact::<String>("wrapped")?, "");
    Ok(())
}

/// A contexts listener hears of each stage of a context, and of past ones only if it asks. A
/// consumer gets a copy of what programs and instruments write while it is attached.
#[jvm_test(
    requires = "truffle",
    covers = [
        "Instrumenter.attachContextsListener",
        "Instrumenter.attachOutConsumer",
        "Instrumenter.attachErrConsumer",
    ],
)]
fn contexts_and_output_are_seen(jvm: Jvm) -> Outcome {
    let [contexts, output] = scenarios(&jvm, ["Surroundings.contexts", "Surroundings.output"])?;
    contexts.saw("without active contexts", "")?;
    contexts.saw("with active contexts", "created tiny:created tiny:initialized")?;
    contexts.ran("executed", 13, "")?;
    contexts.saw("closed", "tiny:finalized tiny:disposed closed")?;

    output.gave("attached", 7)?;
    for (stream, text) in
        [("out", "1356"), ("err", "247"), ("copy of out", "35"), ("copy of err", "4")]
    {
        check_eq!(output.fact::<String>(stream)?, text, "the text in {stream}");
    }
    Ok(())
}
