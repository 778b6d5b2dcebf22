//! Writes a scenario as a plain program: the workload in Java, and the calls in C.

use super::occasion::{ACTORS, NATIVE};
use super::plan::{Argument, Call, Plan};
use super::play::OVERTIME;
use super::topics::redirects;
use super::values::{Kind, Value};
use jvm_conform_case::agent::events::EVENT_CALLBACKS;
use jvm_conform_case::prelude::*;
use jvm_conform_case::{Program, Scenario};
use std::collections::BTreeSet;

const GUESTS: [(&str, &str); 3] = [
    ("Workload.java", include_str!("../../guests/generated/Workload.java")),
    ("Puppet.java", include_str!("../../guests/generated/Puppet.java")),
    ("Library.java", include_str!("../../guests/generated/Library.java")),
];

pub fn program(scenario: &Scenario) -> Outcome<Program> {
    let plan = Plan::of(scenario)?;
    let main = (include_str!("export/Main.java").replace("{poses}", &plan.poses.join(" ")))
        .replace("{work}", &plan.work.join(" "))
        .replace("{milliseconds}", &(plan.milliseconds * plan.phases * OVERTIME).to_string());
    let own = [("Main.java", main.as_str()), ("runtime.h", include_str!("export/runtime.h"))];
    let mut files =
        Vec::from_iter(own.iter().chain(&GUESTS).map(|it| (it.0.to_owned(), it.1.to_owned())));
    files.push(("agent.c".to_owned(), agent(&plan)));
    Ok(Program { files, args: Vec::new(), has_debug_info: plan.has_debug_info })
}

fn agent(plan: &Plan) -> String {
    let mut text = "#include \"runtime.h\"\n".to_owned();
    // The comparisons and the audit are checks of the suite, which have no plain form.
    let calls = Vec::from_iter(plan.calls.iter().filter(|call| call.row.is_some()));
    text.extend(calls.iter().enumerate().map(|(index, call)| step(index, call)));
    let steps_of = |by: &str| {
        let own = (0..).zip(&calls).filter(|(_, call)| call.by == by);
        String::from_iter(own.map(|(index, _): (usize, _)| format!("step_{index}, ")))
    };
    let caller =
        |by: &str| format!("static Caller by_{by} = {{(Step[]){{{}NULL}}}};\n", steps_of(by));
    text += "\n";
    text.extend(ACTORS.into_iter().chain([NATIVE]).map(caller));
    let mut setup = String::new();
    for source in plan.sources() {
        let name = source.kind.name;
        let parameters = EVENT_CALLBACKS.iter().find(|it| it.0 == name).map_or(&[][..], |it| it.1);
        let parameters = String::from_iter(
            parameters.iter().map(|(name, ty)| format!(", {} {name}", c_type(ty))),
        );
        let told = String::from_iter(
            source.tells.iter().map(|(field, from)| format!(", .{field} = {from}")),
        );
        text += &format!(
            "\n{}static void JNICALL on_{name}(jvmtiEnv *env{parameters}) {{\n  act(&by_{name}, (Occasion){{.turn = 0{told}}});\n}}\n",
            caller(name)
        );
        setup += &format!("  callbacks->{name} = (void *)on_{name};\n");
    }
    setup.extend(plan.capabilities().map(|name| format!("  capabilities->{name} = 1;\n")));
    let values = calls.iter().flat_map(|call| &call.arguments).flat_map(|it| &it.values);
    let roles = BTreeSet::from_iter(
        values.filter_map(|it| if let Value::Role(name) = it { Some(name) } else { None }),
    );
    setup.extend(
        (0..)
            .zip(roles)
            .map(|(index, name): (usize, _)| format!("  roles[{index}].name = \"{name}\";\n")),
    );
    setup.extend(
        (0..)
            .zip(ACTORS)
            .map(|(index, name): (usize, _)| format!("  actors[{index}] = &by_{name};\n")),
    );
    text + &format!(
        "\nstatic void setup(jvmtiCapabilities *capabilities, jvmtiEventCallbacks *callbacks) {{\n{setup}  native_method = &by_{NATIVE};\n}}\n"
    )
}

fn step(index: usize, call: &Call) -> String {
    let (name, row) = (&call.step.name, call.row.expect("it is a function"));
    let mut lines = Vec::from_iter(call.lot.map(|it| format!("if (!choice(at, {it}, 2)) return;")));
    lines.extend((0..call.arguments.len()).flat_map(|position| declaration(call, position)));
    let thread = call.thread_position().map_or("NULL", |position| call.arguments[position].name);
    let how = call.suspension.map_or("NOT".to_owned(), |how| format!("BY_{how:?}"));
    lines.push(format!("if (!suspend(at, {how}, {thread})) return;"));
    let environment = if call.in_new_environment { "new_environment()" } else { "jvmti" };
    let depth = call.arguments.iter().find(|it| it.name == "depth").map_or("0", |it| it.name);
    let object_slot = if name == "SetLocalObject" { "&(jint){slot}" } else { "NULL" };
    let guard = redirects(name)
        .then(|| format!("if (is_in_puppet(at, {thread}, {depth}, {object_slot})) "));
    let words = String::from_iter(call.arguments.iter().map(|it| format!(", {}", it.name)));
    let errors = String::from_iter(row.errors.iter().map(|code| format!("{}, ", code.0)));
    let on_monitor = |verb: &str| {
        call.needs_monitor().then(|| format!("(*env)->RawMonitor{verb}(env, monitor);"))
    };
    lines.push(format!("jvmtiEnv *env = {environment};"));
    lines.extend(on_monitor("Enter"));
    lines.push(format!(
        "{}check(at, env, \"{name}\", (*env)->{name}(env{words}), (int[]){{{errors}0}});",
        guard.unwrap_or_default()
    ));
    lines.extend(on_monitor("Exit"));
    lines.push(format!("finish(at, env, \"{name}\", {how}, {thread});"));
    format!(
        "\n// {}\nstatic void step_{index}(Occasion *at) {{\n  {}\n}}\n",
        call.step,
        lines.join("\n  ")
    )
}

/// The lines that give a parameter its value for this turn, or that leave the step.
fn declaration(call: &Call, position: usize) -> Vec<String> {
    let Argument { name, ty, kind, values } = &call.arguments[position];
    let (ty, before) =
        (c_type(ty), position.checked_sub(1).map_or("", |it| call.arguments[it].name));
    let each =
        Vec::from_iter(values.iter().map(|value| expression(call, position, *value, before)));
    let one_of = |each: &[String]| match each {
        [only] => only.clone(),
        _ => format!("({ty}[]){{{}}}[choice(at, {position}, {})]", each.join(", "), each.len()),
    };
    let value = match kind {
        Kind::List { .. } => {
            let absent =
                (0..each.len()).map(|index| format!("if ({name}[{index}] == ABSENT) return;"));
            return [format!("jobject {name}[] = {{{}}};", each.join(", "))]
                .into_iter()
                .chain(absent)
                .collect();
        }
        Kind::Field => format!("field_of(at, {position}, {before})"),
        Kind::Callback => "(void *)go_on".to_owned(),
        Kind::HeapCallbacks => "&heap_callbacks".to_owned(),
        Kind::Listener => "(void *)ignore".to_owned(),
        Kind::Monitor => "raw_monitor".to_owned(),
        Kind::Text(text) => format!("{text:?}"),
        Kind::Tags => "(jlong[]){1, 2}".to_owned(),
        Kind::Out if *name == "frame_buffer" => "(void *)(jvmtiFrameInfo[1024]){{0}}".to_owned(),
        Kind::Out => "(void *)(jlong[8]){0}".to_owned(),
        Kind::Opaque => "(void *)(size_t)(at->turn % 2 == 0)".to_owned(),
        _ => one_of(&each),
    };
    let mut lines = vec![format!("{ty} {name} = {value};")];
    match kind {
        Kind::Subject { .. } | Kind::Method | Kind::Field => {
            lines.push(format!("if ({name} == ABSENT) return;"))
        }
        Kind::Location => lines.push(format!("if ({name} == NOWHERE) return;")),
        _ => {}
    }
    let absurd = values.iter().zip(&each).filter(|(value, _)| kind.is_absurd(**value));
    lines.extend(absurd.map(|(_, text)| format!("at->must_fail |= {name} == {text};")));
    lines
}

fn expression(call: &Call, position: usize, value: Value, before: &str) -> String {
    match (call.arguments[position].kind, value) {
        (_, Value::Number(i64::MIN)) => "INT64_MIN".to_owned(),
        (_, Value::Number(number)) => number.to_string(),
        (_, Value::Null) => "NULL".to_owned(),
        (Kind::Method, Value::Role(name)) => {
            format!("method_of(at, {position}, role(at, {position}, \"{name}\"))")
        }
        (_, Value::Role(name)) => format!("role(at, {position}, \"{name}\")"),
        (Kind::Location, Value::OfEvent(field)) => {
            format!(
                "({before} == at->{} ? at->{field} : NOWHERE)",
                field.replace("location", "method")
            )
        }
        (_, Value::OfEvent(field)) => format!("present(at->{field})"),
        (_, Value::All) => call.list_length(position).to_string(),
        (_, Value::Line) => format!("line_of(at, {position}, {before})"),
        (_, Value::End) => format!("end_of({before})"),
        (_, Value::File { is_changed }) => format!("&definitions[{}]", u8::from(is_changed)),
    }
}

/// C converts a `void *` to any pointer.
fn c_type(rust: &str) -> &str {
    if rust.starts_with('*') || rust == "J" {
        "void *"
    } else {
        rust.strip_prefix("c_").unwrap_or(rust)
    }
}
