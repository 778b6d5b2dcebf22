//! Agents that start and agents that cannot, for each way of starting one.

use super::ECHO;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Jar;

/// The classes in `premain.Signatures`, and the number of parameters of the method to be called.
pub const SIGNATURES: [(&str, u32); 7] = [
    ("Two", 2),
    ("One", 1),
    ("Both", 2),
    ("Heir", 1),
    ("NotPublic", 2),
    ("Interface", 2),
    ("Decoy", 1),
];

/// Each of [`SIGNATURES`] had just its one method of this name called.
#[track_caller]
pub fn check_signatures(run: &Run, method: &str) -> Outcome {
    let due = SIGNATURES.map(|(class, parameters)| format!("{class}.{method}/{parameters}"));
    run.check_facts(&[("called", &due.join(" | "))])
}

/// Options that must arrive as they are.
pub const OPTIONS: [&str; 4] = ["a=b==c,d", " 'two' \"words\" ", "=", "gr\u{fc}n \u{20ac}"];

/// `premain.Echo` started with each of these options, then with empty ones and with none. Whether
/// those two are null or an empty string is left open.
#[track_caller]
pub fn check_options(jvm: &Jvm, run: &Run, given: &[&str]) -> Outcome {
    let options: Vec<String> = run.facts("options")?;
    check_eq!(options.len(), given.len() + 2, "the number of agents that started");
    let (present, absent) = options.split_at(given.len());
    check_eq!(present, Vec::from_iter(given.iter().map(|text| format!("[{text}]"))));
    check!(absent.iter().all(|text| text == "null" || text == "[]"), "no options are {absent:?}");
    jvm.observe("empty and absent options", absent.join(", "));
    jvm.observe("thread", &run.facts::<String>("thread")?[0]);
    Ok(())
}

/// From this release on, the API has an agent class "define" its method. Before, it was to
/// "implement" it, which a JVM may take to include inheriting it.
const DEFINES_ITS_METHOD: &str = "jdk >= 21";

/// Observes whether the inherited method of [`Flaw::Inherited`] was called, and gives that.
pub fn observe_inheritance(jvm: &Jvm, run: &Run) -> Outcome<bool> {
    let is_called = !run.facts::<String>("reached")?.is_empty();
    jvm.observe("calls an inherited method", is_called);
    let is_forbidden = is_called && jvm.has(DEFINES_ITS_METHOD);
    check!(!is_forbidden, "an inherited method was called to start the agent");
    Ok(is_called)
}

/// Why an agent cannot be started.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    NoFile,
    NotAZip,
    NoManifest,
    /// Only the attribute for another way of starting is there.
    NoAttribute,
    NoClass,
    /// Only the method for another way of starting is there.
    NoMethod,
    NotStatic,
    Throwing,
    FailingInitializer,
    Private,
    PackagePrivate,
    Protected,
    Inherited,
}

impl Parameter for Flaw {}

impl Flaw {
    /// Those that leave no method that could be run to its end.
    pub const FAILURES: [Self; 9] = [
        Self::NoFile,
        Self::NotAZip,
        Self::NoManifest,
        Self::NoAttribute,
        Self::NoClass,
        Self::NoMethod,
        Self::NotStatic,
        Self::Throwing,
        Self::FailingInitializer,
    ];

    /// The class for an agent that is started through this attribute.
    pub fn class(self, attribute: &str) -> String {
        match self {
            Self::NoMethod if attribute == "Premain-Class" => "premain.Unfit$OnlyAgentmain".into(),
            Self::NoMethod => "premain.Unfit$OnlyPremain".into(),
            other => format!("premain.Unfit${other:?}"),
        }
    }

    /// The path of a jar with this flaw.
    pub fn jar(self, jvm: &Jvm, attribute: &str) -> Outcome<String> {
        let others = ["Premain-Class", "Agent-Class", "Launcher-Agent-Class"]
            .into_iter()
            .filter(|other| *other != attribute)
            .map(|other| (other, ECHO));
        let jar = match self {
            Self::NoManifest => Jar::default().entry("readme", "no manifest"),
            Self::NoAttribute => Jar::new(&others.collect::<Vec<_>>()),
            _ => Jar::new(&[(attribute, &self.class(attribute))]),
        };
        let path = jar.write(jvm, &format!("{self:?}.jar"))?;
        match self {
            Self::NoFile => std::fs::remove_file(&path)?,
            Self::NotAZip => std::fs::write(&path, format!("{attribute}: premain.Echo\n"))?,
            _ => {}
        }
        Ok(path)
    }

    /// What the agent reports before it fails.
    pub fn reached(self) -> Option<&'static str> {
        match self {
            Self::Throwing => Some("the method"),
            Self::FailingInitializer => Some("the initializer"),
            _ => None,
        }
    }

    /// The agent got as far as this flaw allows, and no further.
    pub fn check_reached(self, run: &Run) -> Outcome {
        check_eq!(
            run.facts::<String>("reached")?,
            Vec::from_iter(self.reached()),
            "what was reached"
        );
        Ok(())
    }
}
