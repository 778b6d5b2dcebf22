//! What `conform.Inspector` has found out about a program's classes.

use jvm_conform_results::agent_check::{Finding, Rule};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// Each kind of flaw, its rule, and what it means for a class.
const FLAWS: [(&str, Rule, &str); 5] = [
    ("invalid", Rule::InvalidClass, "its transformed bytes do not verify"),
    ("unloadable", Rule::InvalidClass, "it can no longer be loaded"),
    ("refused", Rule::Retransformation, "its retransformation is refused"),
    ("lost", Rule::Retransformation, "its retransformation drops what the agent had changed"),
    (
        "unsteady",
        Rule::Retransformation,
        "the transformer is not idempotent, so each retransformation gives another class",
    ),
];
/// The kind of the record that tells how many class loaders were not collected.
pub const KEPT: &str = "kept";

/// A kind, a class and a message per record.
pub struct Inspection(Vec<[String; 3]>);

impl Inspection {
    /// Gives none if the JVM did not get as far. The next inspection takes the same classes.
    pub fn take_from(folder: &Path) -> std::io::Result<Option<Self>> {
        let path = folder.join("inspection");
        let Ok(text) = fs::read_to_string(&path) else { return Ok(None) };
        let fields =
            |line: &str| Vec::from_iter(line.splitn(3, '\t').map(str::to_owned)).try_into().ok();
        let inspection = Self(text.lines().filter_map(fields).collect());
        let names = inspection.0.iter().map(|[_, class, _]| format!("{class}\n"));
        fs::write(folder.join("classes"), String::from_iter(names))?;
        fs::remove_file(path).map(|()| Some(inspection))
    }

    pub fn count(&self, kind: &str) -> usize {
        self.0.iter().filter(|[own, ..]| own == kind).count()
    }

    /// The flaws, but those that show without the agent too.
    pub fn flaws_beyond(&self, usual: &Self) -> Vec<Finding> {
        let usual = BTreeSet::from_iter(usual.0.iter().map(|[kind, class, _]| (kind, class)));
        let new = || self.0.iter().filter(|[kind, class, _]| !usual.contains(&(kind, class)));
        let of_classes = FLAWS.iter().flat_map(|(flaw, rule, meaning)| {
            new().filter(move |it| it[0] == *flaw).map(move |[_, class, cause]| {
                let message = format!("{class}: {meaning}: {cause}");
                Finding::new(*rule, class, message.trim_end_matches(": ").to_owned())
            })
        });
        let of_loaders = new().filter(|it| it[0] == KEPT).map(|[.., share]| Finding {
            count: share.split(' ').next().and_then(|it| it.parse().ok()).unwrap_or(1),
            ..Finding::new(
                Rule::LoaderLeak,
                "",
                format!("{share} class loaders that the check had made and dropped were not collected, once the agent had seen their classes"),
            )
        });
        of_classes.chain(of_loaders).collect()
    }
}
