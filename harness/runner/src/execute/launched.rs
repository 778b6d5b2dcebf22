//! A launch as a result shows it.

use crate::launch::Observation;
use jvm_conform_jdk::process::Command;
use jvm_conform_jdk::secrets::Secrets;
use jvm_conform_results::Launch;
use std::fs;

pub struct Launched {
    pub command: Command,
    pub observation: Observation,
}

impl Launched {
    pub fn is_shared(&self) -> bool {
        self.command.input.is_some()
    }

    pub fn record(&self, keep_output: bool, secrets: &Secrets) -> Launch {
        let finished = &self.observation.finished;
        let mut launch = Launch {
            argv: self.command.argv.iter().cloned().map(Into::into).collect(),
            seconds: finished.elapsed.as_secs_f64(),
            output_cut: finished.output_cut,
            shared: self.is_shared(),
            ..Launch::default()
        };
        if keep_output {
            let mut output = String::new();
            for (name, text) in [("stdout", &finished.stdout), ("stderr", &finished.stderr)] {
                if let Err(error) = fs::write(self.command.directory.join(name), text) {
                    output += &format!("[cannot keep {name}: {error}]\n");
                }
                // The excerpt may cut a secret in two.
                output += &excerpt(name, &secrets.mask(text));
            }
            launch.output = Some(output);
            launch.rerun = Some(self.command.shell_line());
            launch.command = Some(Box::new(self.command.clone()));
        }
        launch
    }
}

/// The first and the last lines of a stream, short enough for a terminal.
fn excerpt(name: &str, text: &str) -> String {
    const LINES: usize = 15;
    const WIDTH: usize = 300;
    let lines: Vec<&str> = text.lines().collect();
    let omitted = lines.len().saturating_sub(2 * LINES);
    let mut excerpt = String::new();
    for (index, line) in lines.iter().enumerate() {
        if !(LINES..LINES + omitted).contains(&index) {
            let end = line.char_indices().nth(WIDTH).map_or(line.len(), |(end, _)| end);
            excerpt +=
                &format!("{name}: {}{}\n", &line[..end], if end < line.len() { "..." } else { "" });
        } else if index == LINES {
            excerpt += &format!("{name}: [{omitted} more lines]\n");
        }
    }
    excerpt
}
