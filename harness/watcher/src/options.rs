//! What the harness tells the watcher.

use std::fmt;
use std::path::PathBuf;

/// What is watched beside the JVMTI calls. They disturb each other, so a JVM has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    /// Nothing else.
    Calls,
    /// The lifetime of local references.
    References,
    /// The warnings of `-Xcheck:jni`.
    JniWarnings,
    /// The exceptions of transformers.
    Transformers,
}

/// The text after the `=` of the watcher's `-agentpath:`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// What else to watch.
    pub focus: Focus,
    /// The file names of the harness's own agents, which are not watched.
    pub own_libraries: Vec<String>,
    /// Each JVM writes a file of its own here.
    pub folder: PathBuf,
}

impl Options {
    /// Reads what `to_string` wrote.
    pub fn parse(text: &str) -> Option<Self> {
        let mut fields = text.splitn(3, ';');
        let (focus, own, folder) = (fields.next()?, fields.next()?, fields.next()?);
        let all = [Focus::Calls, Focus::References, Focus::JniWarnings, Focus::Transformers];
        Some(Self {
            focus: all.into_iter().find(|it| format!("{it:?}") == focus)?,
            own_libraries: own.split_terminator('/').map(str::to_owned).collect(),
            folder: folder.into(),
        })
    }
}

impl fmt::Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?};{};{}", self.focus, self.own_libraries.join("/"), self.folder.display())
    }
}
