//! Launches scenarios and reads what they report.

use jvm_conform_case::prelude::*;
use std::fmt::Display;
use std::str::FromStr;

/// These halve the CPU time of Truffle's start, and do not bear on what instruments see.
const QUICK_START: [&str; 4] = [
    "-XX:TieredStopAtLevel=1",
    "-XX:CompileThresholdScaling=8",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
];

pub fn scenarios<const N: usize>(jvm: &Jvm, names: [&'static str; N]) -> Outcome<[Scenario; N]> {
    let quick = jvm.has("vm.hotspot & compiler.c1 & flag.BytecodeVerificationRemote");
    let serial = jvm.has("gc.serial").then(|| Collector::Serial.flags());
    scenarios_with_defaults(&jvm.flags(quick.then_some(QUICK_START)).flags(serial), names)
}

/// Runs the scenarios with the JVM's own choice of compilers and collector, and with its verifier.
pub fn scenarios_with_defaults<const N: usize>(
    jvm: &Jvm,
    names: [&'static str; N],
) -> Outcome<[Scenario; N]> {
    let run = jvm
        .with(|setup| setup.guest = Some("truffle.Lab".into()))
        .flags([
            // Truffle unpacks a library, by default into the user's home.
            "-Dpolyglot.engine.userResourceCache=truffle-resources",
            "-Dpolyglot.engine.WarnInterpreterOnly=false",
            "--enable-native-access=ALL-UNNAMED",
        ])
        .args(names)
        .run()?;
    if let Some(refusal) = run.facts::<String>("refusal")?.first() {
        skip!("Truffle or its compiler refuses this JVM: {refusal}");
    }
    jvm.observe("truffle runtime", run.fact::<String>("runtime")?);
    Ok(names.map(|name| Scenario { name, run: run.clone() }))
}

/// What one scenario of a launch reported.
pub struct Scenario {
    name: &'static str,
    pub run: Run,
}

impl Scenario {
    fn key(&self, key: &str) -> String {
        format!("{}: {key}", self.name)
    }

    #[track_caller]
    pub fn fact<T: FromStr>(&self, key: &str) -> Outcome<T> {
        self.run.fact(&self.key(key))
    }

    #[track_caller]
    pub fn facts<T: FromStr>(&self, key: &str) -> Outcome<Vec<T>> {
        self.run.facts(&self.key(key))
    }

    #[track_caller]
    pub fn events(&self, step: &str) -> Outcome<Vec<String>> {
        let events: String = self.fact(&format!("{step} events"))?;
        Ok(events.split_whitespace().map(str::to_owned).collect())
    }

    /// The program of this step ended in this value or exception.
    #[track_caller]
    pub fn gave(&self, step: &str, result: impl Display) -> Outcome {
        let actual: String = self.fact(step)?;
        check_eq!(actual, result.to_string(), "the result of `{}`", self.key(step));
        Ok(())
    }

    /// Instruments saw exactly these events in this step.
    #[track_caller]
    pub fn saw(&self, step: &str, events: &str) -> Outcome {
        check_eq!(self.events(step)?.join(" "), events, "the trace of `{}`", self.key(step));
        Ok(())
    }

    /// Like `saw`, where no order is promised.
    #[track_caller]
    pub fn saw_in_any_order(&self, step: &str, events: &str) -> Outcome {
        let mut actual = self.events(step)?;
        let mut expected: Vec<&str> = events.split_whitespace().collect();
        actual.sort_unstable();
        expected.sort_unstable();
        check_eq!(actual, expected, "the sorted trace of `{}`", self.key(step));
        Ok(())
    }

    /// Both `gave` and `saw`.
    #[track_caller]
    pub fn ran(&self, step: &str, result: impl Display, events: &str) -> Outcome {
        self.gave(step, result)?;
        self.saw(step, events)
    }
}
