//! Reads the file of [`calls`](crate::calls), as the harness does after a launch.

use crate::calls::{CALLED, FILE_NAME, IN_PROGRESS, POSITION_BITS, RECEIVED, ROUNDS, Words};
use crate::events::EVENTS;
use crate::sys::FUNCTIONS;
use std::path::Path;

/// A call that has not returned.
pub struct Call {
    /// The name of the JVMTI function.
    pub function: &'static str,
    /// The system's id of the calling thread, or 0 where it has none.
    pub thread: u32,
}

/// The file as the harness reads it.
#[derive(Clone)]
pub struct Calls(Vec<u32>);

impl Calls {
    /// Gives none if no suite's agent ran in this directory.
    pub fn read(directory: &Path) -> Option<Self> {
        let bytes = std::fs::read(directory.join(FILE_NAME)).ok()?;
        let words = bytes.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word));
        (bytes.len() == size_of::<Words>()).then(|| Self(words.collect()))
    }

    /// How many rounds a race has begun.
    pub fn rounds(&self) -> u32 {
        self.0[ROUNDS]
    }

    /// Whether the function was called or the event came. Gives none for any other name.
    pub fn has_used(&self, name: &str) -> Option<bool> {
        let function = FUNCTIONS.iter().find(|it| it.name == name).map(|it| CALLED + it.position);
        let event =
            EVENTS.iter().find(|it| it.name == name).map(|it| RECEIVED + it.number as usize);
        function.or(event).map(|index| self.0[index] != 0)
    }

    /// The calls that had not returned when the file was read.
    pub fn in_progress(&self) -> impl Iterator<Item = Call> {
        self.0[IN_PROGRESS].iter().filter_map(|entry| {
            let position = (entry % (1 << POSITION_BITS)) as usize;
            let function = FUNCTIONS.iter().find(|function| function.position == position)?.name;
            Some(Call { function, thread: entry >> POSITION_BITS })
        })
    }
}
