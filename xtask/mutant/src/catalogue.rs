//! Derives the defects from the functions' signatures.

use crate::libraries::{BEANS, Fault, INSTRUMENTATION};
use crate::occasion::Occasion;
use jvm_conform_jvmti::events::EVENTS;
use jvm_conform_jvmti::sys::*;
use std::mem::offset_of;

/// A defect that can be planted in a JVM, to see whether a case notices it.
#[derive(Clone)]
pub struct Mutant {
    /// The function or event, as cases cover it.
    pub item: &'static str,
    /// `item:defect`
    pub name: String,
    /// The first release in which it can be planted, or 0 for all.
    pub since: u32,
    pub(crate) site: Site,
}

#[derive(Clone, Copy)]
pub(crate) enum Site {
    /// The entry of JVMTI's table that is replaced.
    Table(&'static Function, Defect, Occasion),
    /// A native method of the JDK.
    Native(&'static str, Fault),
}

#[derive(Clone, Copy)]
pub(crate) enum Defect {
    NoEffect,
    SwallowedError,
    /// The call never returns.
    Hang,
    /// The JVM is given a wild pointer for its output.
    Crash {
        parameter: usize,
    },
    WrongInput {
        parameter: usize,
        change: Change,
    },
    WrongOutput {
        parameter: usize,
        place: Place,
        offset: usize,
        change: Change,
    },
    LostEvent(i32),
    DoubledEvent(i32),
    /// After an error, the call is made once more, on the current thread.
    EffectOfAnError,
    LeakOfAnError,
    ExceptionOfAnError,
    ClearedException,
}

/// Where an output parameter leads.
#[derive(Clone, Copy)]
pub(crate) enum Place {
    Single,
    /// Each element of an array that the JVM allocates or, if `given`, that the caller does.
    Elements {
        count: Count,
        stride: usize,
        given: bool,
    },
}

/// The parameter that has an array's length.
#[derive(Clone, Copy)]
pub(crate) enum Count {
    Input(usize),
    Output(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Change {
    NextInt,
    NextLong,
    /// For times, where one more could not be told from the truth.
    DoubledLong,
    OneFewer,
    /// The lowest bit of a boolean, a byte, a floating-point number or a set.
    FlippedBit,
    ZeroInt,
    NullPointer,
    LastCharacter,
    /// The object's class in place of the object.
    OtherObject,
}

use Change::*;

/// Inputs for which the next number has the same visible effect.
const INEXACT_INPUTS: [&str; 3] = ["millis", "size", "size_of_callbacks"];

/// Those that take a thread, but no virtual one.
const FOR_PLATFORM_THREADS: [&str; 2] = ["RunAgentThread", "GetThreadCpuTime"];

/// The functions that get a defect for an occasion, beside those that take a thread.
const OCCASIONAL: [(Occasion, &[&str]); 4] = [
    (Occasion::InALowerFrame, &["GetLocalLong", "NotifyFramePop"]),
    (
        Occasion::AfterARedefinition,
        &[
            "GetBytecodes",
            "GetClassFields",
            "GetClassMethods",
            "GetFieldName",
            "GetLineNumberTable",
            "GetLocalVariableTable",
            "GetMaxLocals",
            "GetMethodName",
            "GetSourceFileName",
            "GetStackTrace",
            "GetTag",
            "SetBreakpoint",
        ],
    ),
    (
        Occasion::AfterAHundredCalls,
        &[
            "ClearBreakpoint",
            "GetStackTrace",
            "NotifyFramePop",
            "ResumeThread",
            "SetBreakpoint",
            "SetFieldModificationWatch",
            "SetTag",
            "SuspendThread",
        ],
    ),
    (
        Occasion::BesideARedefinition,
        &[
            "ForceGarbageCollection",
            "GetClassMethods",
            "GetLocalLong",
            "GetStackTrace",
            "GetTag",
            "SetBreakpoint",
            "SetEventNotificationMode",
            "SuspendThread",
        ],
    ),
];

/// The defects of a call's aftermath. All functions share that code, so a few stand for the rest.
const AFTERMATHS: [(&str, Defect, &[&str]); 4] = [
    ("effect-of-an-error", Defect::EffectOfAnError, &["SetLocalInt", "SetThreadLocalStorage"]),
    ("leak-of-an-error", Defect::LeakOfAnError, &["GetBytecodes", "GetThreadListStackTraces"]),
    ("exception-of-an-error", Defect::ExceptionOfAnError, &["GetClassStatus", "SetTag"]),
    ("cleared-exception", Defect::ClearedException, &["GetClassFields", "GetThreadInfo"]),
];

/// Hangs and crashes, in functions whose cases also meet real ones that must not excuse them.
const FATAL: [(&str, Defect, &[&str]); 2] = [
    ("hang", Defect::Hang, &["ResumeAllVirtualThreads", "ResumeThread", "SuspendThreadList"]),
    ("crash", Defect::Crash { parameter: 4 }, &["GetStackTrace"]),
];

impl Mutant {
    fn in_table(
        (item, since): (&'static str, u32),
        function: &'static Function,
        (label, defect): (String, Defect),
        occasion: Occasion,
    ) -> Self {
        let name = format!("{item}:{label}{}", occasion.suffix());
        Self { item, name, since, site: Site::Table(function, defect, occasion) }
    }
}

pub(crate) fn function_named(name: &str) -> &'static Function {
    FUNCTIONS.iter().find(|function| function.name == name).expect("the table has it")
}

fn defects_of(function: &Function) -> impl Iterator<Item = (String, Defect)> {
    let plain = [
        ("no-effect".into(), Defect::NoEffect),
        ("swallowed-error".into(), Defect::SwallowedError),
    ];
    let specific = (0..function.parameters.len()).flat_map(|it| parameter_defects(function, it));
    plain.into_iter().chain(specific)
}

/// Its first wrong output, or else no effect.
fn on_occasion(function: &'static Function, occasion: Occasion) -> Mutant {
    let output = defects_of(function).find(|it| matches!(it.1, Defect::WrongOutput { .. }));
    let defect = output.or_else(|| defects_of(function).next()).expect("each has some");
    let since = if occasion == Occasion::OnAVirtualThread { 21 } else { 0 };
    Mutant::in_table((function.name, function.since.max(since)), function, defect, occasion)
}

/// Every mutant, for whatever release.
pub fn catalogue() -> Vec<Mutant> {
    let mut mutants = Vec::new();
    for function in FUNCTIONS {
        let item = (function.name, function.since);
        let mutant = |defect| Mutant::in_table(item, function, defect, Occasion::Always);
        mutants.extend(defects_of(function).map(mutant));
    }
    for event in EVENTS {
        let (item, function) = ((event.name, event.since), function_named("SetEventCallbacks"));
        let defects = [
            ("lost".into(), Defect::LostEvent(event.number)),
            ("doubled".into(), Defect::DoubledEvent(event.number)),
        ];
        mutants.extend(defects.map(|it| Mutant::in_table(item, function, it, Occasion::Always)));
    }
    let takes_virtual_threads = |function: &&Function| {
        function.parameters.first().is_some_and(|(_, ty)| *ty == "jthread")
            && !FOR_PLATFORM_THREADS.contains(&function.name)
    };
    let about_threads = FUNCTIONS.iter().filter(takes_virtual_threads);
    mutants.extend(about_threads.map(|it| on_occasion(it, Occasion::OnAVirtualThread)));
    for (occasion, names) in OCCASIONAL {
        mutants.extend(names.iter().map(|name| on_occasion(function_named(name), occasion)));
    }
    for (label, defect, names) in AFTERMATHS.into_iter().chain(FATAL) {
        mutants.extend(names.iter().map(|name| function_named(name)).map(|it| {
            Mutant::in_table((it.name, it.since), it, (label.into(), defect), Occasion::Always)
        }));
    }
    for (item, cause) in INSTRUMENTATION {
        let cause = mutants.iter().find(|it| it.name == cause).expect("it is one of those above");
        mutants.push(Mutant { item, name: format!("{item}:{}", cause.name), ..cause.clone() });
    }
    mutants.extend(BEANS.map(|(item, native, fault)| {
        let name = format!("{item}:{}", format!("{fault:?}").to_lowercase());
        Mutant { item, name, since: 17, site: Site::Native(native, fault) }
    }));
    mutants
}

fn parameter_defects(function: &Function, parameter: usize) -> Vec<(String, Defect)> {
    let (name, ty) = function.parameters[parameter];
    let Some(pointee) = ty.strip_prefix("*mut ") else {
        let change = match ty {
            _ if INEXACT_INPUTS.contains(&name) => return Vec::new(),
            "jint" if name.ends_with("count") => OneFewer,
            "jint" if name == "heap_filter" => ZeroInt,
            "jint" => NextInt,
            "jlong" | "jlocation" => NextLong,
            "jfloat" | "jdouble" | "jboolean" => FlippedBit,
            _ => return Vec::new(),
        };
        return vec![(format!("wrong-input-{name}"), Defect::WrongInput { parameter, change })];
    };
    let (element, given) = match (name, pointee.strip_prefix("*mut ")) {
        ("mem" | "prefixes", _) => return Vec::new(),
        ("frame_buffer" | "results", _) => (Some(pointee), true),
        ("mem_ptr" | "data_ptr" | "function_table", _) | (_, Some("c_char")) => (None, false),
        (_, element) => (element, false),
    };
    let (stride, fields) = fields(element.unwrap_or(pointee), name);
    let place = match element {
        Some(_) => Place::Elements { count: count_of(function, parameter), stride, given },
        None => Place::Single,
    };
    let name = name.trim_end_matches("_ptr");
    let defect = |(field, offset, change): Field| {
        let label =
            format!("wrong-output-{name}{}{field}", if field.is_empty() { "" } else { "." });
        (label, Defect::WrongOutput { parameter, place, offset, change })
    };
    fields.into_iter().map(defect).collect()
}

/// The nearest output that is a count, or else the first input, which is the request's length.
fn count_of(function: &Function, array: usize) -> Count {
    let counts =
        function.parameters.iter().enumerate().filter(|(_, (name, _))| name.ends_with("count_ptr"));
    let nearest =
        counts.map(|(index, _)| index).min_by_key(|index| (index.abs_diff(array), *index));
    nearest.map_or(Count::Input(0), Count::Output)
}

type Field = (&'static str, usize, Change);

/// The size of a type, and what can be changed in it.
fn fields(ty: &str, parameter: &str) -> (usize, Vec<Field>) {
    macro_rules! structure {
        ($ty:ty: $($field:ident $change:ident),*) => {
            (size_of::<$ty>(), vec![$((stringify!($field), offset_of!($ty, $field), $change)),*])
        };
    }
    let whole = |size, change| (size, vec![("", 0, change)]);
    let pointer = |change| whole(size_of::<usize>(), change);
    match ty {
        "jint" if parameter.ends_with("count_ptr") => whole(4, OneFewer),
        "jint" => whole(4, NextInt),
        "jlong" if parameter == "nanos_ptr" => whole(8, DoubledLong),
        "jlong" | "jlocation" => whole(8, NextLong),
        "u8" | "jboolean" | "jfloat" | "jdouble" | "jvmtiCapabilities" => whole(1, FlippedBit),
        "jobject" | "jclass" | "jthread" | "jthreadGroup" => pointer(OtherObject),
        "*mut c_char" => pointer(LastCharacter),
        "jvmtiThreadInfo" => structure!(jvmtiThreadInfo: name LastCharacter, priority NextInt,
            is_daemon FlippedBit, thread_group OtherObject, context_class_loader OtherObject),
        "jvmtiThreadGroupInfo" => structure!(jvmtiThreadGroupInfo: parent OtherObject,
            name LastCharacter, max_priority NextInt, is_daemon FlippedBit),
        "jvmtiMonitorStackDepthInfo" => {
            structure!(jvmtiMonitorStackDepthInfo: monitor OtherObject, stack_depth NextInt)
        }
        "jvmtiFrameInfo" => structure!(jvmtiFrameInfo: method NullPointer, location NextLong),
        "jvmtiStackInfo" => {
            structure!(jvmtiStackInfo: thread OtherObject, state NextInt, frame_count OneFewer)
        }
        "jvmtiMonitorUsage" => {
            structure!(jvmtiMonitorUsage: owner OtherObject, entry_count NextInt,
            waiter_count OneFewer, notify_waiter_count OneFewer)
        }
        "jvmtiLineNumberEntry" => {
            structure!(jvmtiLineNumberEntry: start_location NextLong, line_number NextInt)
        }
        "jvmtiLocalVariableEntry" => structure!(jvmtiLocalVariableEntry: start_location NextLong,
            length NextInt, name LastCharacter, signature LastCharacter,
            generic_signature LastCharacter, slot NextInt),
        "jvmtiExtensionFunctionInfo" => structure!(jvmtiExtensionFunctionInfo: func NullPointer,
            id LastCharacter, param_count OneFewer),
        "jvmtiExtensionEventInfo" => structure!(jvmtiExtensionEventInfo:
            extension_event_index NextInt, id LastCharacter, param_count OneFewer),
        "jvmtiTimerInfo" => structure!(jvmtiTimerInfo: max_value NextLong,
            may_skip_forward FlippedBit, may_skip_backward FlippedBit, kind NextInt),
        _ => pointer(NullPointer),
    }
}
