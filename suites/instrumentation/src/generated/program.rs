//! Writes a scenario as a Java program.

use super::versions::{CLASSES, Version};
use jvm_conform_case::prelude::*;
use jvm_conform_case::{Program, Scenario, Step};
use std::collections::BTreeMap;

/// The routes of `Links.java` that lead to each class, and those that lead to one only.
const COMMON_ROUTES: &str = "reflection handle call-site handle-proxy lambda extra-lambda constants annotations parameters line throwable";
const OWN_ROUTES: &str = "Base.static Base.virtual Base.interface Base.super Base.private Base.synchronized \
    Base.constructor Base.reference Base.constant-handle Base.bound-handle Base.reflected-constructor \
    Face.static Face.default Face.super Face.bound-handle Data.static Data.text Data.components Mode.static Mode.values";

pub fn routes() -> Vec<String> {
    let common = CLASSES
        .iter()
        .flat_map(|class| COMMON_ROUTES.split(' ').map(move |it| format!("{class}.{it}")));
    common.chain(OWN_ROUTES.split_whitespace().map(str::to_owned)).collect()
}

pub fn of(scenario: &Scenario) -> Outcome<Program> {
    let (mut versions, mut calls) = (BTreeMap::new(), Vec::new());
    let has_records = scenario.named("records").next().is_some();
    let first = Step::new("load").with_each("versions", CLASSES.map(|class| format!("{class}0")));
    for step in [&first].into_iter().chain(scenario.actions()) {
        for name in [step.values("versions"), step.values("nested")].concat() {
            let version = Version::named(&name, scenario, step)?;
            if step.name == "load" && !version.flaw().is_empty() {
                return Err(step.mistake("a version with a flaw"));
            }
            versions.insert(name, version);
        }
        calls.extend(call(step)?);
    }
    let declare = |(name, it): (&String, &Version)| {
        format!("history.declare(\"{name}\", \"{}\", \"{}\");", it.private_methods(), it.flaw())
    };
    let lines = Vec::from_iter(versions.iter().map(declare).chain(calls)).join("\n        ");
    let mut files = vec![
        (
            "Main.java".to_owned(),
            include_str!("program/Main.java").replace("// The steps.", &lines),
        ),
        ("History.java".to_owned(), include_str!("program/History.java").to_owned()),
        ("Links.java".to_owned(), include_str!("program/Links.java").to_owned()),
    ];
    files.extend(versions.values().map(|it| (it.file_name(), it.source(has_records))));
    Ok(Program { files, args: Vec::new(), has_debug_info: true })
}

/// The call of `History` that plays a step.
fn call(step: &Step) -> Outcome<Option<String>> {
    let list =
        |key: &str, is_known: &dyn Fn(&String) -> bool| match step.values(key).iter().all(is_known)
        {
            true => Ok(format!("\"{}\"", step.values(key).join(" "))),
            false => Err(step.mistake(format_args!("a bad `{key}`"))),
        };
    let (routes, is_class) = (routes(), |it: &String| CLASSES.contains(&it.as_str()));
    let (routes, classes) = (list("route", &|it| routes.contains(it))?, list("class", &is_class)?);
    // Their names have been checked.
    let (versions, nested) = (list("versions", &|_| true)?, list("nested", &|_| true)?);
    Ok(Some(match step.name.as_str() {
        "version" | "records" => return Ok(None),
        "load" | "redefine" => format!("history.{}({versions});", step.name),
        "retransform" => format!("history.retransform({versions}, {nested});"),
        "restore" | "enter" => format!("history.{}({classes});", step.name),
        "use" | "heat" | "spin" => format!("history.{}({routes});", step.name),
        "use-all" => "history.useAll();".to_owned(),
        "collect" | "leave" => format!("history.{}();", step.name),
        _ => return Err(step.mistake("an unknown name")),
    }))
}
