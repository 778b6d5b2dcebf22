//! A generated case as data: a list of steps, with one line of text for each.
//!
//! ```text
//! -XX:+UseSerialGC
//! work kind=exceptions
//! GetLocalLong by=Breakpoint depth=0 slot=-1,2147483647
//! ```
//!
//! Only its generator knows what a step means. The harness stores, matches and shrinks scenarios
//! by their form alone.

mod generator;
mod shrink;
mod step;

pub use generator::{Generator, Program, Random};
pub use step::Step;

use std::fmt;
use std::str::FromStr;

/// The steps of one generated run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scenario {
    /// In the order of their lines.
    pub steps: Vec<Step>,
}

impl Scenario {
    /// The name of its file, beside a launch and in a reproducer.
    pub const FILE_NAME: &str = "scenario.txt";

    /// Appends a step.
    pub fn push(&mut self, step: Step) {
        self.steps.push(step);
    }

    /// The steps of this name.
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Step> {
        self.steps.iter().filter(move |step| step.name == name)
    }

    /// The steps that are options of the JVM.
    pub fn flags(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter(|step| step.is_flag()).map(|step| step.name.as_str())
    }

    /// All other steps.
    pub fn actions(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| !step.is_flag())
    }

    /// Whether each of the patterns [matches](Step::matches) some step.
    pub fn has(&self, patterns: &[Step]) -> bool {
        patterns.iter().all(|pattern| self.steps.iter().any(|step| step.matches(pattern)))
    }

    /// Makes sure that it does not [have](Self::has) the patterns, and loses as little as it can:
    /// the steps that match the last pattern lose the values of that pattern's last argument.
    pub fn avoid(&mut self, patterns: &[Step]) {
        if let Some(pattern) = patterns.last().filter(|_| self.has(patterns)) {
            self.steps.retain_mut(|step| !step.matches(pattern) || step.lose(pattern));
        }
    }
}

impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps.iter().try_for_each(|step| writeln!(f, "{step}"))
    }
}

impl FromStr for Scenario {
    type Err = String;

    /// Empty lines and those that start with `#` are left out.
    fn from_str(text: &str) -> Result<Self, String> {
        let lines = (1..).zip(text.lines().map(str::trim));
        let steps = lines
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
            .map(|(number, line)| line.parse().map_err(|why| format!("line {number}: {why}")));
        Ok(Self { steps: steps.collect::<Result<_, _>>()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scenario(text: &str) -> Scenario {
        text.parse().unwrap()
    }

    #[test]
    fn its_text_reads_back() {
        let text = "-XX:CompileCommand=exclude,A.b\nwork\nGet by=actor slot=-1,7\n";
        assert_eq!(scenario(text).to_string(), text);
        assert_eq!(
            scenario(&format!("# note\r\n\r\n{}", text.replace('\n', " \r\n"))),
            scenario(text)
        );
        assert_eq!(Vec::from_iter(scenario(text).flags()), ["-XX:CompileCommand=exclude,A.b"]);
    }

    #[test]
    fn a_malformed_line_is_named() {
        for line in ["Get slot", "Get slot=", "Get slot=1,", "Get a=1 a=2", "-Xint now=1", "a=1"] {
            let error = format!("work\n{line}").parse::<Scenario>().unwrap_err();
            assert!(error.starts_with("line 2: "), "{error}");
        }
    }

    #[test]
    fn avoiding_takes_only_the_values_of_the_pattern() {
        let patterns = scenario("-Xint\nGet* by=actor slot=7,8").steps;
        let text = "GetA by=actor slot=1,7\nGetB by=actor slot=8\nGetC by=event slot=7\n";
        let (mut with, mut without) = (scenario(&format!("-Xint\n{text}")), scenario(text));
        with.avoid(&patterns);
        without.avoid(&patterns);
        assert_eq!(with.to_string(), "-Xint\nGetA by=actor slot=1\nGetC by=event slot=7\n");
        assert_eq!(without.to_string(), text);
    }
}
