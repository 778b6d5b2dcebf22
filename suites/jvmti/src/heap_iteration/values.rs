//! The callbacks for primitive fields, primitive arrays and strings.

use super::Walk;
use crate::support::scene::{Scene, check_lines};
use jvm_conform_case::agent::{HeapCallbacks, HeapQuery};
use jvm_conform_case::prelude::*;

fn fields() -> Vec<String> {
    use Value::*;
    let instance = [
        Boolean(true),
        Byte(-2),
        Char(0xfffe),
        Short(-0x1234),
        Int(-0x1234_5678),
        Long(-0x1234_5678_9abc_def0),
        Float(-1.5),
        Double(-0.1),
    ];
    let statics = [
        Boolean(false),
        Byte(0x7e),
        Char(0x8001),
        Short(0x1234),
        Int(0x1234_5678),
        Long(0x1234_5678_9abc_def0),
        Float(2.5),
        Double(0.3),
    ];
    let instance = (0..).zip(instance).map(|(i, value)| format!("fields Field({i}) = {value:?}"));
    let statics =
        (8..).zip(statics).map(|(i, value)| format!("Fields StaticField({i}) = {value:?}"));
    instance.chain(statics).collect()
}

fn arrays() -> Vec<String> {
    let arrays = [
        ("booleans", 'Z', vec![1, 0, 1]),
        ("bytes", 'B', vec![0x80, 1, 0xfe]),
        ("chars", 'C', [0xfffe, 0x61].map(u16::to_ne_bytes).concat()),
        ("shorts", 'S', [i16::MIN, 0x1234].map(i16::to_ne_bytes).concat()),
        ("ints", 'I', [i32::MIN, 0x1234_5678].map(i32::to_ne_bytes).concat()),
        ("longs", 'J', [i64::MIN, 0x1234_5678_9abc_def0].map(i64::to_ne_bytes).concat()),
        ("floats", 'F', [-1.5, f32::MAX].map(f32::to_ne_bytes).concat()),
        ("doubles", 'D', [-0.1, f64::MAX].map(f64::to_ne_bytes).concat()),
        ("none", 'J', vec![]),
    ];
    arrays.map(|(name, letter, bytes)| format!("{name} = {letter}{bytes:?}")).into()
}

fn strings() -> Vec<String> {
    let strings = [("empty", ""), ("latin", "a\0\u{e9}\u{ff}"), ("wide", "a\u{20ac}\u{1f600}")];
    let units = |text: &str| text.encode_utf16().collect::<Vec<_>>();
    strings.map(|(name, text)| format!("{name} = String{:x?}", units(text))).into()
}

/// Each primitive field, primitive array and string is reported once with its type and exact value,
/// whichever other callbacks are set. The callback of the other walk is not used.
#[jvm_test(
    guest = "heap_iteration.Values",
    capabilities = [can_tag_objects],
    each(walk = [FollowReferences, IterateThroughHeap]),
)]
fn primitive_values_are_exact(vm: &Vm, walk: Walk) -> Outcome {
    let scene = Scene::tag(
        vm,
        "fields booleans bytes chars shorts ints longs floats doubles none nested empty latin wide \
         builder Fields [J java/lang/String java/lang/Class",
    )?;
    let expectations = [
        (HeapCallbacks::FIELD, fields()),
        (HeapCallbacks::ARRAY, arrays()),
        (HeapCallbacks::STRING, strings()),
    ];
    for (callback, expected) in expectations {
        for callbacks in [callback, HeapCallbacks::all()] {
            let mut lines = walk.collect(vm, HeapQuery::only(callbacks), |report| {
                (report.detail.callback() == callback).then(|| scene.line(report))?
            })?;
            // The fields of the JDK's own classes differ from release to release.
            let is_ours = |line: &str| line.to_lowercase().starts_with("fields ");
            lines.retain(|line| callback != HeapCallbacks::FIELD || is_ours(line));
            check_lines(&format!("{callback:?} with {callbacks:?}"), lines, &expected)?;
        }
    }
    let other = (HeapCallbacks::OBJECT | HeapCallbacks::REFERENCE) - walk.own_callback();
    let calls = walk.collect(vm, HeapQuery::only(other), |_| Some(()))?;
    check_eq!(calls.len(), 0, "the number of calls of {other:?}");
    Ok(())
}
