//! Loads a program's agents, and notes what they do with JVMTI as they start.

use super::{Fate, JavaOption, Launcher};
use crate::watcher::{self, Focus, Kind, Options, Record};
use anyhow::Result;
use std::collections::BTreeSet;

/// An agent that keeps the JVM from starting gets a fatal fate, and is left out. Gives none on a
/// platform where agents cannot be watched.
pub(super) fn watch(
    launcher: &Launcher,
    options: &[JavaOption],
    fates: &mut [Fate],
) -> Result<Option<BTreeSet<String>>> {
    let mut seen = BTreeSet::new();
    // One at a time, since a refusal seldom names its agent.
    for agent in (0..options.len()).filter(|index| options[*index].is_agent()) {
        let is_tried = |index: &usize| {
            *index == agent || !options[*index].is_agent() && fates[*index].is_in_force()
        };
        let tried = Vec::from_iter((0..options.len()).filter(is_tried).map(|it| &options[it]));
        let options =
            Options { focus: Focus::Calls, own_libraries: Vec::new(), folder: ".".into() };
        let watcher = watcher::IS_SUPPORTED.then(|| watcher::option(&options, &launcher.jdk.cache));
        match launcher.launch(watcher.transpose()?.as_slice(), &tried)? {
            (launch, folder) if launch.succeeded() => {
                seen.extend(Record::take_from(folder.path())?.subjects(Kind::Used));
            }
            (failed, _) => fates[agent] = Fate::refusal(&failed),
        }
    }
    Ok(watcher::IS_SUPPORTED.then_some(seen))
}
