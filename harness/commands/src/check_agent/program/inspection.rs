//! What `conform.Inspector` has found out about a program's classes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each kind of flaw, and what it means.
const FLAWS: [(&str, &str); 3] = [
    ("invalid", "transformed bytes do not verify"),
    ("refused", "a retransformation is refused"),
    ("lost", "a retransformation drops what the agent had changed"),
];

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

    /// The classes for each flaw, but those that have it without the agent too.
    pub fn flaws_beyond(&self, usual: &Self) -> BTreeMap<String, Vec<String>> {
        let usual = BTreeSet::from_iter(usual.0.iter().map(|[kind, class, _]| (kind, class)));
        let mut flaws: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for [kind, class, message] in self.0.iter().filter(|it| !usual.contains(&(&it[0], &it[1])))
        {
            if let Some((_, meaning)) = FLAWS.iter().find(|(flaw, _)| flaw == kind) {
                let cause = format!("{meaning}: {message}").trim_end_matches(": ").to_owned();
                flaws.entry(cause).or_default().push(class.clone());
            }
        }
        flaws.values_mut().for_each(|classes| classes.sort());
        flaws
    }
}
