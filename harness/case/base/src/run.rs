//! The output and the files of a JVM that has ended.

use crate::protocol::GUEST_PREFIX;
use crate::{Failure, Findings, Outcome};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::str::FromStr;

/// What a JVM left behind that ended as expected.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Run {
    /// `None` after a signal.
    pub exit_code: Option<i32>,
    /// The standard output, with the JVM's own logs. [`Run::guest_output`] leaves those out.
    pub stdout: String,
    /// The standard error of both the JVM and the guest.
    pub stderr: String,
    /// The JVM's working directory.
    pub directory: PathBuf,
    /// The `key = value` lines that the suite's agent reported.
    pub agent_facts: Vec<String>,
}

impl Run {
    fn guest_lines(&self) -> impl Iterator<Item = &str> {
        // The JVM may have left a line of its own unfinished.
        self.stdout.lines().filter_map(|line| Some(line.split_once(GUEST_PREFIX)?.1))
    }

    /// What Java code printed to `System.out`, without the JVM's logs and warnings.
    pub fn guest_output(&self) -> String {
        self.guest_lines().flat_map(|line| [line, "\n"]).collect()
    }

    /// All but the guest's output: the rest of stdout, then stderr.
    pub fn jvm_output(&self) -> String {
        let own = self
            .stdout
            .split_inclusive('\n')
            .map(|line| line.split(GUEST_PREFIX).next().unwrap_or(line));
        own.chain([self.stderr.as_str()]).collect()
    }

    /// Each value reported under this key, by the guest and then by the agent.
    #[track_caller]
    pub fn facts<T: FromStr>(&self, key: &str) -> Outcome<Vec<T>> {
        let lines = self.guest_lines().chain(self.agent_facts.iter().map(String::as_str));
        let mut facts = Vec::new();
        for text in lines.filter_map(|line| line.strip_prefix(key)?.strip_prefix(" = ")) {
            let Ok(fact) = text.parse() else {
                let ty = std::any::type_name::<T>();
                return Err(Failure::check(format_args!(
                    "the fact `{key}` is {text:?}, not a {ty}"
                )));
            };
            facts.push(fact);
        }
        Ok(facts)
    }

    /// The one value reported under this key.
    #[track_caller]
    pub fn fact<T: FromStr>(&self, key: &str) -> Outcome<T> {
        let mut facts = self.facts(key)?;
        match facts.len() {
            1 => Ok(facts.remove(0)),
            count => Err(Failure::check(format_args!(
                "the fact `{key}` was reported {count} times, not once"
            ))),
        }
    }

    /// Each key was reported exactly with these values, where ` | ` parts one report from the
    /// next. Each key that was not is a finding of its own.
    #[track_caller]
    pub fn check_facts(&self, expected: &[(impl AsRef<str>, impl AsRef<str>)]) -> Outcome {
        let mut findings = Findings::default();
        for (key, values) in expected.iter().map(|(key, values)| (key.as_ref(), values.as_ref())) {
            let reports = self.facts::<String>(key)?;
            let actual = reports.join(" | ");
            if reports.is_empty() && values.is_empty() {
                findings.add(format_args!("`{key}` was not reported, expected an empty value"));
            } else if actual != values {
                findings.add(format_args!("`{key}` is {actual:?}, expected {values:?}"));
            }
        }
        findings.verdict()
    }

    /// Each line that a generated [`Program`](crate::Program) printed with `wrong` is a finding.
    #[track_caller]
    pub fn check_program(&self) -> Outcome {
        let mut findings = Findings::default();
        for line in self.guest_lines().filter(|line| line.starts_with("wrong")) {
            findings.add(line);
        }
        findings.verdict()
    }

    /// A line for each key with the values that were reported, for a snapshot: `key = a | b`.
    pub fn fact_table(&self, keys: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let line = |key: &str| match self.facts::<String>(key).unwrap_or_default().as_slice() {
            [] => format!("{key} was not reported\n"),
            values => format!("{key} = {}\n", values.join(" | ")),
        };
        keys.into_iter().map(|key| line(key.as_ref())).collect()
    }

    /// A text file that the JVM wrote to its working directory.
    #[track_caller]
    pub fn file(&self, name: &str) -> Outcome<String> {
        match std::fs::read(self.directory.join(name)) {
            Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(Failure::check(format_args!("cannot read {name}: {error}")))
            }
            Err(error) => Err(Failure::harness(format_args!("cannot read {name}: {error}"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fact_that_is_absent_is_not_an_empty_one() {
        let run = Run { agent_facts: vec!["steps = ".into()], ..Run::default() };
        assert!(run.check_facts(&[("steps", "")]).is_ok());
        let misspelt = run.check_facts(&[("stesp", "")]).unwrap_err();
        assert!(misspelt.message.contains("`stesp` was not reported"), "{}", misspelt.message);
    }
}
