//! What a program must use to meet a defect.

use jvm_conform_base::Collector;
use jvm_conform_base::agent::Capabilities;
use jvm_conform_base::agent::events::{EVENTS, EventKind};
use jvm_conform_base::agent::sys::{FUNCTIONS, Function};
use jvm_conform_jdk::usage::{Agents, Usage};
use jvm_conform_requires::did_you_mean;
use serde::Deserialize;
use std::fmt;

/// All of JVMTI that a Java agent can reach, through `java.lang.instrument`.
const INSTRUMENT: [&str; 10] = [
    "ClassFileLoadHook",
    "RedefineClasses",
    "RetransformClasses",
    "IsModifiableClass",
    "GetLoadedClasses",
    "GetClassLoaderClasses",
    "GetObjectSize",
    "AddToBootstrapClassLoaderSearch",
    "AddToSystemClassLoaderSearch",
    "SetNativeMethodPrefixes",
];

/// Any one of some features. It is written with `|` between them.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Need {
    written: String,
    features: Vec<Feature>,
}

#[derive(Clone, Debug)]
enum Feature {
    Collector(Collector),
    Option(String),
    JavaAgent,
    NativeAgent,
    Function(&'static Function),
    Event(&'static EventKind),
    Capability(String),
    /// What no command line tells.
    Use(String),
}

/// Whether a program can meet a defect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exposure {
    /// It lacks this.
    No(String),
    /// If it uses all of these, of which that is not known. With none, it is exposed.
    If(Vec<String>),
}

impl Exposure {
    /// That of a program to a defect with these needs.
    pub fn of(needs: &[Need], usage: &Usage) -> Self {
        let mut open = Vec::new();
        for need in
            needs.iter().filter(|it| it.features.iter().all(|it| it.is_in(usage) != Some(true)))
        {
            match Vec::from_iter(need.features.iter().filter(|it| it.is_in(usage).is_none())) {
                none if none.is_empty() => return Self::No(need.to_string()),
                possible => open.push(any_of(&possible)),
            }
        }
        Self::If(open)
    }

    /// What the program would have to use, or none if it cannot meet the defect.
    pub fn conditions(self) -> Option<Vec<String>> {
        match self {
            Self::No(_) => None,
            Self::If(conditions) => Some(conditions),
        }
    }
}

impl Need {
    /// As an entry has it.
    pub fn written(&self) -> &str {
        &self.written
    }

    /// Whether an agent can meet it.
    pub fn is_for_an_agent(&self) -> bool {
        let is_programs = |it: &Feature| {
            matches!(it, Feature::Collector(_) | Feature::Option(_) | Feature::Use(_))
        };
        !self.features.iter().all(is_programs)
    }

    /// Whether it names no function, event or capability, but only a kind of agent.
    pub fn is_any_agent(&self) -> bool {
        self.features.iter().any(|it| matches!(it, Feature::JavaAgent | Feature::NativeAgent))
    }

    /// The first of its features that is known to be used.
    pub fn met_by(&self, usage: &Usage) -> Option<String> {
        self.features.iter().find(|it| it.is_in(usage) == Some(true)).map(|it| it.phrase().1)
    }
}

impl TryFrom<String> for Need {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let features =
            written.split('|').map(|it| Feature::parse(it.trim())).collect::<Result<_, _>>()?;
        Ok(Self { written, features })
    }
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&any_of(&Vec::from_iter(&self.features)))
    }
}

fn any_of(features: &[&Feature]) -> String {
    let phrases = Vec::from_iter(features.iter().map(|feature| feature.phrase()));
    let alike = phrases.chunk_by(|a, b| a.0 == b.0).map(|chunk| {
        chunk[0].0.to_owned() + &Vec::from_iter(chunk.iter().map(|it| it.1.as_str())).join(" or ")
    });
    Vec::from_iter(alike).join(" or ")
}

impl Feature {
    fn parse(text: &str) -> Result<Self, String> {
        let known = match text {
            "java-agent" => Some(Self::JavaAgent),
            "native-agent" => Some(Self::NativeAgent),
            "virtual-threads" => Some(Self::Use("virtual threads".to_owned())),
            _ if text.starts_with('-') => Some(Self::Option(text.to_owned())),
            _ if Capabilities::named([text]).is_ok() => Some(Self::Capability(text.to_owned())),
            _ => (text.strip_prefix("use ").map(|what| Self::Use(what.to_owned())))
                .or(Collector::of_any_jvm().find(|gc| gc.capability() == text).map(Self::Collector))
                .or(Function::named(text).map(Self::Function))
                .or(EVENTS.iter().find(|event| event.name == text).map(Self::Event)),
        };
        known.ok_or_else(|| {
            let names = FUNCTIONS.iter().map(|it| it.name).chain(EVENTS.iter().map(|it| it.name));
            format!(
                "`{text}` is no known need; other text starts with `use `{}",
                did_you_mean(text, names)
            )
        })
    }

    /// The words that it shares with its kind, and its own.
    fn phrase(&self) -> (&'static str, String) {
        match self {
            Self::Collector(gc) => ("", gc.title().to_owned()),
            Self::Option(text) | Self::Use(text) => ("", text.clone()),
            Self::JavaAgent => ("", "a Java agent".to_owned()),
            Self::NativeAgent => ("", "a native agent".to_owned()),
            Self::Function(function) => ("an agent that calls ", function.name.to_owned()),
            Self::Event(event) => ("an agent that enables ", event.name.to_owned()),
            Self::Capability(name) => ("an agent with ", name.clone()),
        }
    }

    /// Gives none if that is not known.
    fn is_in(&self, usage: &Usage) -> Option<bool> {
        let agents = usage.agents.as_ref();
        match self {
            Self::Collector(gc) => usage.collector.map(|own| own == *gc),
            Self::Option(option) => usage.options.as_ref().map(|own| own.have(option)),
            Self::JavaAgent => Some(agents?.has_java),
            Self::NativeAgent => Some(agents?.has_native),
            Self::Function(function) => is_used(function.name, function.capabilities, agents?),
            Self::Event(event) => is_used(event.name, event.capability.as_slice(), agents?),
            Self::Capability(name) => match agents? {
                Agents { seen: Some(seen), .. } => Some(seen.contains(name)),
                Agents { has_java, has_native, .. } => (!has_java && !has_native).then_some(false),
            },
            Self::Use(_) => None,
        }
    }
}

/// An agent may do later what it has not done as it started, if it has the capabilities.
fn is_used(name: &str, capabilities: &[&str], agents: &Agents) -> Option<bool> {
    let seen = |name: &str| agents.seen.as_ref().map(|seen| seen.contains(name));
    let is_in_reach = agents.has_native || agents.has_java && INSTRUMENT.contains(&name);
    let is_possible = is_in_reach && capabilities.iter().all(|it| seen(it) != Some(false));
    if seen(name) == Some(true) { Some(true) } else { (!is_possible).then_some(false) }
}

#[test]
fn what_an_agent_may_still_do_is_a_condition_and_what_it_cannot_do_is_no_exposure() {
    let exposure = |needs: &[&str], has_native, seen: &[&str]| {
        let needs = Vec::from_iter(needs.iter().map(|it| Need::try_from(it.to_string()).unwrap()));
        let seen = Some(seen.iter().map(|it| it.to_string()).collect());
        let agents = Some(Agents { has_java: true, has_native, seen });
        let usage = Usage { collector: Some(Collector::G1), options: None, agents };
        Exposure::of(&needs, &usage).conditions().map(|it| it.join("; "))
    };
    let changes = ["gc.z | gc.g1", "RedefineClasses | RetransformClasses"];
    assert_eq!(exposure(&changes, false, &[]), None);
    assert_eq!(exposure(&changes, false, &["RedefineClasses"]).unwrap(), "");
    assert_eq!(
        exposure(&changes, false, &["can_retransform_classes"]).unwrap(),
        "an agent that calls RetransformClasses"
    );
    assert_eq!(exposure(&["gc.z", "java-agent"], false, &[]), None);
    assert_eq!(exposure(&["GetStackTrace"], false, &[]), None);
    assert!(
        exposure(&["GetStackTrace", "virtual-threads"], true, &[])
            .unwrap()
            .ends_with("; virtual threads")
    );
    assert!(Need::try_from("PopFrames".to_owned()).unwrap_err().contains("`PopFrame`"));
}
