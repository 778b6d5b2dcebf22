//! Decides which of the things that the watcher has recorded are faults.

use super::handling::{self, Handling};
use jvm_conform_base::agent::Code;
use jvm_conform_jdk::watcher::{Incident, Kind, Place, Places, Record};
use jvm_conform_results::agent_check::{Finding, Rule};
use jvm_conform_results::counted;
use std::collections::BTreeMap;

/// Fewer lost blocks from one place may all be from code that runs once.
const SMALLEST_LEAK: u64 = 4;
const MOST_EXAMPLES: usize = 5;

/// The faults in one run, and what only looks like one.
#[derive(Default)]
pub struct Judged {
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
}

pub fn judge(record: &Record, places: &mut Places) -> Judged {
    let (mut judged, mut findings) =
        (Judged::default(), BTreeMap::<_, (Kind, Finding, Vec<_>)>::new());
    for (incident, count) in &record.incidents {
        let Some((rule, message)) = meaning(incident) else { continue };
        let stack = Vec::from_iter(incident.frames.iter().flat_map(|frame| places.of(frame)));
        let finding = finding(rule, incident, message, &stack);
        if incident.kind == Kind::Refused && is_on_purpose(incident, record) {
            judged
                .notes
                .push(format!("The agent handles an error that it provokes: {}.", finding.id));
            continue;
        }
        if incident.kind == Kind::JniWarning && is_about_capacity(&incident.message) {
            judged.notes.push(format!(
                "The agent holds more local references than it has reserved: {}.",
                finding.id
            ));
            continue;
        }
        let message = finding.message.clone();
        let (_, known, others) =
            findings.entry(finding.id.clone()).or_insert((incident.kind, finding, Vec::new()));
        known.count += count;
        if known.message != message && !others.contains(&message) && others.len() < MOST_EXAMPLES {
            others.push(message);
        }
    }
    for (kind, mut finding, others) in findings.into_values() {
        finding.details.extend(others.iter().map(|message| format!("also: {message}")));
        if kind == Kind::Lost && finding.count < SMALLEST_LEAK {
            let blocks = counted(finding.count as usize, "block");
            judged.notes.push(format!(
                "The agent loses only {blocks} here, which is no growing leak: {}.",
                finding.id
            ));
        } else {
            judged.findings.push(finding);
        }
    }
    judged
}

/// Each JVM makes room for more, and JVMTI returns any number of them. Only old releases warn.
fn is_about_capacity(warning: &str) -> bool {
    warning.contains("exceeds capacity") || warning.contains("reference frame capacity")
}

/// The error and the event of a refused call.
fn refusal(incident: &Incident) -> Option<(Code, &str)> {
    let (number, event) = incident.message.split_once(' ')?;
    Some((Code(number.parse().ok()?), event))
}

/// A test for any error does not show that the agent has expected this one. It has if the same call
/// works at another time.
fn is_on_purpose(incident: &Incident, record: &Record) -> bool {
    let Some((code, event)) = refusal(incident) else { return false };
    let has_worked = match event {
        "" => record.subjects(Kind::Worked).contains(&incident.subject),
        _ => record.subjects(Kind::Used).contains(event),
    };
    match handling::of(&incident.frames, code.0) {
        Handling::Expected => true,
        Handling::Read => {
            has_worked && [Code::WRONG_PHASE, Code::MUST_POSSESS_CAPABILITY].contains(&code)
        }
        Handling::Ignored | Handling::Returned => false,
    }
}

fn meaning(incident: &Incident) -> Option<(Rule, String)> {
    let Incident { subject, message, callback, .. } = incident;
    Some(match incident.kind {
        Kind::Used | Kind::Worked | Kind::NativeAgent | Kind::Ended | Kind::Gap => return None,
        Kind::Refused => {
            let (code, event) = refusal(incident)?;
            let (rule, how) = match code {
                Code::WRONG_PHASE if callback == "Agent_OnLoad" => {
                    (Rule::Phase, "in the OnLoad phase")
                }
                Code::WRONG_PHASE => (Rule::Phase, "in the wrong phase"),
                Code::MUST_POSSESS_CAPABILITY => (Rule::Capability, "without its capability"),
                Code::UNATTACHED_THREAD => (Rule::Environment, "on a thread that is not attached"),
                Code::INVALID_ENVIRONMENT => {
                    (Rule::Environment, "with an environment that is gone")
                }
                Code::NOT_MONITOR_OWNER => {
                    (Rule::Monitor, "for a monitor that the thread does not hold")
                }
                _ => (Rule::Monitor, "for something that is no raw monitor"),
            };
            let event = if event.is_empty() { String::new() } else { format!(" for {event}") };
            (rule, format!("{subject} is called{event} {how}, and returns {code:?}"))
        }
        Kind::Forbidden => (Rule::Forbidden, format!("{subject} is called inside {callback}")),
        Kind::Lost => {
            (Rule::Leak, format!("results of {subject} are never deallocated: its `{message}`"))
        }
        Kind::Hoarded => (
            Rule::Leak,
            format!(
                "ever more copies of the same results of {subject} are kept, and never deallocated"
            ),
        ),
        Kind::FreedTwice => (Rule::BadFree, format!("memory is freed twice; {message}")),
        Kind::ForeignMemory => (Rule::BadFree, format!("{subject}: {message}")),
        Kind::StaleReference | Kind::ForeignReference => {
            (Rule::Reference, format!("{subject}: {message}"))
        }
        Kind::StaleId => (
            Rule::StaleId,
            format!("{subject} is given an invalid id, such as one from an unloaded class"),
        ),
        Kind::HeldMonitor => {
            (Rule::Monitor, format!("a raw monitor is entered in {callback}, and never released"))
        }
        Kind::JniWarning => (Rule::Jni, format!("{subject}: {message}")),
        Kind::TransformerThrew => (
            Rule::Throws,
            format!("a transformer throws, and the JVM ignores that, for the class {message}"),
        ),
        Kind::Circularity => {
            (Rule::Circularity, format!("a transformer causes a class circularity: {message}"))
        }
        Kind::Linkage => (Rule::Linkage, format!("transformed code cannot be linked: {message}")),
    })
}

fn finding(rule: Rule, incident: &Incident, message: String, stack: &[Place]) -> Finding {
    let place = stack.iter().find(|it| !it.is_foreign()).or(stack.first()).cloned();
    let within = match (place.as_ref().and_then(|it| it.function.as_deref()), &*incident.callback) {
        (Some(function), _) => function.split(['(', '[']).next().unwrap_or(function),
        (None, "") => place.as_ref().and_then(|it| it.library.as_deref()).unwrap_or("the agent"),
        (None, callback) => callback,
    };
    let event = refusal(incident).filter(|_| incident.kind == Kind::Refused).map_or("", |it| it.1);
    let subject = format!("{} {event} in {within}", incident.subject);
    Finding {
        count: 0,
        callback: Some(incident.callback.clone()).filter(|it| !it.is_empty()),
        details: stack.iter().filter(|_| stack.len() > 1).map(Place::to_string).collect(),
        place: place.clone(),
        ..Finding::new(rule, &subject, message)
    }
}
