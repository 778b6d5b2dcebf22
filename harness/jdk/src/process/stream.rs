//! Drains an output of a process.

use super::capture::{Capture, OUTPUT_CAP};
use std::io::{self, PipeReader, PipeWriter, Read};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;

/// How long a hung JVM gets for its thread dump, and a killed one to close its pipes.
pub const GRACE: Duration = Duration::from_secs(3);

/// One output stream, which a thread drains. The flag says that it has ended.
pub struct Stream(Arc<(Mutex<(Capture, bool)>, Condvar)>);

impl Stream {
    pub fn new() -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        let shared = Arc::new((Mutex::new((Capture::new(OUTPUT_CAP), false)), Condvar::new()));
        let for_thread = Self(Arc::clone(&shared));
        std::thread::Builder::new().spawn(move || for_thread.drain(reader))?;
        Ok((Self(shared), writer))
    }

    fn state(&self) -> MutexGuard<'_, (Capture, bool)> {
        self.0.0.lock().expect("nothing panics under this lock")
    }

    fn drain(&self, mut reader: PipeReader) {
        let mut buffer = [0; 1 << 16];
        while let Ok(count @ 1..) = reader.read(&mut buffer) {
            self.state().0.push(&buffer[..count]);
            self.0.1.notify_all();
        }
        self.state().1 = true;
        self.0.1.notify_all();
    }

    /// Waits until the text has come, the stream has ended or the time is up. Says if it has come.
    pub fn wait_for(&self, text: &str, time: Duration) -> bool {
        let is_due =
            |(capture, ended): &mut (Capture, bool)| !*ended && !capture.text().contains(text);
        let waited = self.0.1.wait_timeout_while(self.state(), time, is_due);
        waited.expect("nothing panics under this lock").0.0.text().contains(text)
    }

    /// Removes the text so far, and says whether it was cut.
    pub fn take(&self) -> (String, bool) {
        let capture = std::mem::replace(&mut self.state().0, Capture::new(OUTPUT_CAP));
        (capture.text(), capture.is_cut())
    }

    /// A process that left the group may hold the pipe open, so this does not wait for ever.
    pub fn finish(self) -> (String, bool) {
        drop(self.0.1.wait_timeout_while(self.state(), GRACE, |(_, ended)| !*ended));
        self.take()
    }
}
