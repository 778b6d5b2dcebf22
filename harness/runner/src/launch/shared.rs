//! A JVM that runs one case after another. `conform.shared.Dispatcher` is its other side.

use super::Observation;
use anyhow::Result;
use jvm_conform_jdk::process::{Command, Finished, Running};
use std::io::{PipeWriter, Write};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

/// Ends a case's part of each output.
const MARK: &str = "\0turn\0";

pub struct SharedJvm {
    running: Running,
    stdin: PipeWriter,
    command: Command,
    journal_read: usize,
}

impl SharedJvm {
    pub fn start(command: Command) -> Result<Self> {
        let (reader, stdin) = std::io::pipe()?;
        Ok(Self { running: command.start(Some(reader))?, stdin, command, journal_read: 0 })
    }

    /// Gives what the case left, as if its JVM had ended with it, and the JVM if that can go on.
    pub fn serve(
        mut self,
        request: &str,
        timeout: Duration,
    ) -> Result<(Observation, Option<Self>)> {
        let started = Instant::now();
        // If the JVM is gone, its ending tells why.
        let _ = self.stdin.write_all(request.as_bytes());
        let streams = [&self.running.stdout, &self.running.stderr];
        if streams.iter().all(|it| it.wait_for(MARK, timeout.saturating_sub(started.elapsed()))) {
            let [(stdout, stdout_cut), (stderr, stderr_cut)] = streams.map(|stream| stream.take());
            let finished = Finished {
                status: Some(ExitStatus::default()),
                stdout: stdout.replace(MARK, ""),
                stderr: stderr.replace(MARK, ""),
                output_cut: stdout_cut || stderr_cut,
                elapsed: started.elapsed(),
                stuck: Vec::new(),
            };
            let (directory, start) = (&self.command.directory, self.journal_read);
            let turn = Observation::collect_from(finished, directory, &mut self.journal_read);
            if !turn.took_a_risk() {
                return Ok((turn, Some(self)));
            }
            self.journal_read = start;
            let mut last = self.end(started, timeout)?;
            last.finished.stdout.insert_str(0, &turn.finished.stdout);
            last.finished.stderr.insert_str(0, &turn.finished.stderr);
            last.finished.output_cut |= turn.finished.output_cut;
            return Ok((last, None));
        }
        Ok((self.end(started, timeout)?, None))
    }

    /// Lets the JVM exit, and gives what it left since the last case.
    pub fn end(self, started: Instant, timeout: Duration) -> Result<Observation> {
        let Self { running, stdin, command, mut journal_read } = self;
        drop(stdin);
        let finished = running.finish(started, timeout)?;
        Ok(Observation::collect_from(finished, &command.directory, &mut journal_read))
    }
}
