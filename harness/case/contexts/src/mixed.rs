//! Tells G1's mixed pauses from its young ones. No counter does, so a log of our own is read.

use jvm_conform_jvmti::{Error, Object, Result};
use std::fs::{self, File};
use std::io::Read;

const FILE: &str = "allocation-contexts.log";
/// How the lines of the pauses that the young collector counts go on, in 9 and in later releases.
const YOUNG: [&str; 3] = [") Pause Young", ") Pause Initial Mark", ") Pause Mixed"];
const MIXED: [&str; 2] = ["Pause Young (Mixed)", "Pause Mixed"];

pub(super) struct PauseLog {
    file: File,
    text: String,
    /// The young collector's count before the first line.
    before: u64,
}

impl PauseLog {
    /// Fails before JDK 9, and without the module `jdk.management`.
    pub fn start(young_count: impl Fn() -> u64) -> Result<Self> {
        // The first loads the library of the second, without the cost of a server of beans.
        Object::find_class("com/sun/management/internal/PlatformMBeanProviderImpl")?;
        let commands = Object::find_class("com/sun/management/internal/DiagnosticCommandImpl")?;
        let commands: Object = commands.call_static("getDiagnosticCommandMBean", ())?;
        let command = format!("VM.log output={FILE} what=gc output_options=filecount=0");
        commands.call::<Object>("executeDiagnosticCommand", command.as_str())?;
        let file = File::open(FILE).and_then(|file| fs::remove_file(FILE).map(|()| file));
        let file = file.map_err(|error| Error::Usage(format!("no log of pauses: {error}")))?;
        let mut log = Self { file, text: String::new(), before: 0 };
        // A pause between the two readings would shift the lines against the counts.
        loop {
            let count = young_count();
            let logged = log.read().len() as u64;
            if count == young_count() {
                return Ok(Self { before: count.saturating_sub(logged), ..log });
            }
        }
    }

    /// Whether each young pause so far was mixed.
    fn read(&mut self) -> Vec<bool> {
        // What cannot be read stays unknown.
        let _ = self.file.read_to_string(&mut self.text);
        let young = self.text.lines().filter(|line| YOUNG.iter().any(|it| line.contains(it)));
        young.map(|line| MIXED.iter().any(|it| line.contains(it))).collect()
    }

    /// Answers for the pause that brought the young collector to a count.
    pub fn so_far(&mut self) -> impl Fn(u64) -> Option<bool> + use<> {
        let (mixed, before) = (self.read(), self.before);
        move |count| mixed.get(count.checked_sub(before + 1)? as usize).copied()
    }
}
