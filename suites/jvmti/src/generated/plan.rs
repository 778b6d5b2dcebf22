//! Reads a scenario's steps, and refuses those that are not sound to play.

use super::occasion::{ACTORS, NATIVE, Source};
use super::suspension::Suspension;
use super::topics::{
    COMPARE_EVENT, COMPARE_THREAD, LIBRARY_WORK, POSES, PUPPET_WORK, is_generated,
};
use super::values::{Kind, TAGS, THREADS, Value, parameters};
use crate::support::functions::{Row, TABLE};
use jvm_conform_case::prelude::*;
use jvm_conform_case::{Scenario, Step};
use std::collections::BTreeSet;

pub const SWITCH: &str = "SetEventNotificationMode";
pub const VIRTUAL: &str = "virtual-";
const MOST_MILLISECONDS: u32 = 5000;

pub struct Plan {
    pub work: Vec<String>,
    pub poses: Vec<String>,
    pub calls: Vec<Call>,
    /// How long the calls go on, before each audit.
    pub milliseconds: u32,
    pub phases: u32,
    capabilities: BTreeSet<&'static str>,
    pub has_debug_info: bool,
}

/// A step that calls a function, or that compares answers.
pub struct Call {
    pub step: Step,
    /// None for a comparison.
    pub row: Option<&'static Row>,
    pub by: &'static str,
    pub suspension: Option<Suspension>,
    pub in_new_environment: bool,
    /// For a step that is left out in half of its turns, the position whose `choice` decides that.
    pub lot: Option<usize>,
    pub arguments: Vec<Argument>,
}

pub struct Argument {
    pub name: &'static str,
    /// Its Rust type.
    pub ty: &'static str,
    pub kind: Kind,
    pub values: Vec<Value>,
}

pub fn row(function: &str) -> Option<&'static Row> {
    TABLE.iter().find(|row| row.name == function && is_generated(function))
}

/// The parameters of a function or a comparison.
pub fn parameters_of(name: &str) -> Vec<(&'static str, &'static str, Kind)> {
    let thread = Kind::Subject { roles: THREADS, of_event: "thread", may_be_null: true };
    match row(name) {
        Some(row) => parameters(row).collect(),
        None => Vec::from_iter((name == COMPARE_THREAD).then_some(("thread", "jthread", thread))),
    }
}

pub fn is_setting(step: &Step) -> bool {
    step.name == SWITCH || step.values("by").is_empty()
}

pub fn configure(scenario: &Scenario, setup: &mut Setup) -> Outcome {
    let plan = Plan::of(scenario)?;
    plan.capabilities().for_each(|capability| setup.add_capability(capability));
    setup.debug_info = plan.has_debug_info;
    let count = |kinds: &[String]| kinds.iter().filter(|it| it.starts_with(VIRTUAL)).count();
    if count(&plan.work) + count(&plan.poses) > 0 {
        setup.allow_virtual_threads();
        // A pose may keep its carrier.
        setup.add_flags(format!(
            "-Djdk.virtualThreadScheduler.parallelism={}",
            count(&plan.poses) + 2
        ));
    }
    Ok(())
}

impl Plan {
    pub fn of(scenario: &Scenario) -> Outcome<Self> {
        let mut plan = Self {
            work: Vec::new(),
            poses: Vec::new(),
            calls: Vec::new(),
            milliseconds: 100,
            phases: 1,
            capabilities: BTreeSet::new(),
            has_debug_info: true,
        };
        for step in scenario.actions() {
            match step.name.as_str() {
                "work" => plan.work.extend(kinds(step, &[PUPPET_WORK, LIBRARY_WORK].concat())?),
                "pose" => plan.poses.extend(kinds(step, POSES)?),
                "play" => {
                    plan.milliseconds = step.value::<u32>("milliseconds")?.min(MOST_MILLISECONDS)
                }
                "audit-halfway" => plan.phases = 2,
                "no-debug-info" => plan.has_debug_info = false,
                "support-virtual-threads" => {
                    _ = plan.capabilities.insert("can_support_virtual_threads")
                }
                _ => plan.calls.push(Call::of(step)?),
            }
        }
        Ok(plan)
    }

    /// The events that a step switches or acts in.
    pub fn sources(&self) -> impl Iterator<Item = &'static Source> {
        let switched = self.calls.iter().flat_map(|call| call.step.values("event_type"));
        let names = switched.map(String::as_str).chain(self.calls.iter().map(|call| call.by));
        BTreeSet::from_iter(names).into_iter().filter_map(Source::named)
    }

    /// Only what the steps need, since a capability may switch optimisations off.
    pub fn capabilities(&self) -> impl Iterator<Item = &'static str> {
        let mut all = self.capabilities.clone();
        all.extend(self.sources().filter_map(|source| source.kind.capability));
        for call in &self.calls {
            all.extend(call.row.iter().flat_map(|row| row.capabilities()));
            // To find the start of an instruction.
            all.extend(
                call.arguments
                    .iter()
                    .any(|it| it.values.contains(&Value::Line))
                    .then_some("can_get_line_numbers"),
            );
            let names_mounting = |it: &String| it.starts_with("VirtualThread");
            all.extend(
                (call.step.values("event_type").iter().any(names_mounting))
                    .then_some("can_support_virtual_threads"),
            );
            all.extend(call.suspension.iter().flat_map(|it| it.capabilities()));
        }
        all.into_iter()
    }
}

fn kinds(step: &Step, known: &[&str]) -> Outcome<Vec<String>> {
    let kinds = step.values("kind");
    match kinds.iter().find(|kind| !known.contains(&kind.strip_prefix(VIRTUAL).unwrap_or(kind))) {
        Some(kind) => Err(step.mistake(format_args!("the unknown kind `{kind}`"))),
        None => Ok(kinds.to_vec()),
    }
}

impl Call {
    fn of(step: &Step) -> Outcome<Self> {
        if !is_generated(&step.name) {
            return Err(step.mistake("an unknown name"));
        }
        let by: String = step.value("by")?;
        let source = Source::named(&by).filter(|source| source.allows_calls);
        let others = ACTORS.into_iter().chain([NATIVE]);
        let by = (others.chain(source.map(|it| it.kind.name)).find(|it| *it == by))
            .ok_or_else(|| step.mistake("nobody who can make the call as its `by`"))?;
        let mut arguments = Vec::new();
        for (name, ty, kind) in parameters_of(&step.name) {
            let known = kind.values(source);
            let find = |text: &String| known.iter().find(|(own, _)| own == text).map(|it| it.1);
            let values = Option::<Vec<_>>::from_iter(step.values(name).iter().map(find))
                .filter(|values| values.is_empty() == known.is_empty())
                .ok_or_else(|| step.mistake(format_args!("a missing or bad `{name}`")))?;
            arguments.push(Argument { name, ty, kind, values });
        }
        let is_known = |key: &str| {
            ["by", "while", "environment", "turns"].contains(&key)
                || arguments.iter().any(|it| it.name == key)
        };
        if let Some((key, _)) = step.arguments.iter().find(|(key, _)| !is_known(key)) {
            return Err(step.mistake(format_args!("the unknown key `{key}`")));
        }
        let call = Self {
            step: step.clone(),
            row: row(&step.name),
            by,
            suspension: (!step.values("while").is_empty())
                .then(|| step.value("while"))
                .transpose()?,
            in_new_environment: step.values("environment") == ["new"],
            lot: (step.values("turns") == ["some"]).then(|| {
                let words = [&step.name].into_iter().chain(step.values("event_type"));
                words.flat_map(|it| it.bytes()).map(usize::from).sum()
            }),
            arguments,
        };
        // A thread that suspends others in a callback may hold what their suspension needs.
        if call.suspension.is_some() && (!ACTORS.contains(&by) || call.thread_position().is_none())
        {
            return Err(step.mistake("a `while`, which is for an actor's call about a thread"));
        }
        if step.name == COMPARE_EVENT && source.is_none() {
            return Err(step.mistake("no event as its `by`"));
        }
        Ok(call)
    }

    /// The length of the list that follows the count at this position.
    pub fn list_length(&self, position: usize) -> usize {
        match &self.arguments[position + 1] {
            Argument { kind: Kind::Tags, .. } => TAGS.len(),
            Argument { kind: Kind::Definition, .. } => 1,
            list => list.values.len(),
        }
    }

    pub fn needs_monitor(&self) -> bool {
        self.arguments.iter().any(|it| it.kind == Kind::Monitor)
    }

    pub fn thread_position(&self) -> Option<usize> {
        self.arguments.iter().position(|it| it.ty == "jthread")
    }
}
