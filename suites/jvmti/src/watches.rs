//! Watched fields: their four functions, and the `FieldAccess` and `FieldModification` events.
//!
//! A case here holds no more capabilities than it needs, since some of them switch off the short
//! cuts of an interpreter that could lose an event.

mod through_jni;

use crate::support::listing::{Listing, place_of};
use crate::support::trace::{Field, Seen, Trace};
use crate::support::worker::{Worker, kinds_for_events};
use jvm_conform_case::agent::{FieldId, Result};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Opcode;

/// How often the task of `Fields` repeats itself. An interpreter may rewrite an instruction at its
/// first and its second execution.
const ROUNDS: usize = 3;

/// The watched fields of `Fields`, in the order in which it reads and writes them, each with the
/// value that it writes.
fn fields(vm: &Vm) -> Result<Vec<(Field, Value)>> {
    let (class, task): (Class, Object) = (vm.guest()?, vm.get("TASK")?);
    let types = [
        ("Boolean", Value::Boolean(true)),
        ("Byte", Value::Byte(-100)),
        ("Char", Value::Char(0xfedc)),
        ("Short", Value::Short(-30_000)),
        ("Int", Value::Int(-0x7654_3210)),
        ("Long", Value::Long(0x7654_3210_fedc_ba98)),
        ("Float", Value::Float(-1.5e30)),
        ("Double", Value::Double(1.25e-300)),
        ("Object", Value::Object(Some(task.clone()))),
    ];
    let mut fields = Vec::new();
    for (prefix, object) in [("own", Some(task)), ("shared", None)] {
        for (name, value) in &types {
            let (name, class, object) = (format!("{prefix}{name}"), class.clone(), object.clone());
            fields.push((Field { name, class, object }, value.clone()));
        }
    }
    Ok(fields)
}

fn id_of(field: &Field) -> Result<FieldId> {
    field.class.field_id(&field.name)
}

/// The field `ownInt` of the object in this static field.
fn own_int_of(vm: &Vm, holder: &str) -> Result<Field> {
    Ok(Field { name: "ownInt".into(), class: vm.guest()?, object: vm.get(holder)? })
}

fn rounds(round: Vec<Seen>) -> Vec<Seen> {
    vec![round; ROUNDS].concat()
}

/// Each read of a watched field is reported, whatever its type, whichever object or subclass it is
/// reached through, and also in code that has run or been compiled before. No other field is.
#[jvm_test(
    guest = "watches.Fields",
    capabilities = [can_generate_field_access_events, can_get_bytecodes],
    each(tier = [Interpreted, C2, Graal, J9Jit], kind = kinds_for_events(tier)),
    covers = ["SetFieldAccessWatch", "FieldAccess"],
)]
fn each_read_is_reported(vm: &Vm, tier: Tier, kind: ThreadKind) -> Outcome {
    let (fields, code) = (fields(vm)?, Listing::of(vm, "read")?);
    let reads = code.all(Opcode::GETFIELD).chain(code.all(Opcode::GETSTATIC)).zip(&fields);
    let mut round: Vec<_> = reads.map(|(at, (field, _))| Seen::Read(at, field.clone())).collect();

    round.push(Seen::Read(place_of(vm, "inherited", Opcode::GETFIELD)?, own_int_of(vm, "HEIR")?));
    let watch = || {
        for (field, _) in &fields {
            vm.set_field_access_watch(&field.class, id_of(field)?)?;
        }
        Ok(())
    };
    Trace::new(vm)?.expect_while_enabled(tier, kind, &[FieldAccess::KIND], watch, &rounds(round))
}

/// A method that reads the fields of its own object, which an interpreter may speed up after the
/// first time, reports them each time.
#[jvm_test(
    guest = "watches.Fields",
    capabilities = [can_generate_field_access_events, can_get_bytecodes],
    covers = ["SetFieldAccessWatch", "FieldAccess"],
)]
fn repeated_reads_are_reported(vm: &Vm) -> Outcome {
    let (trace, thread) = (Trace::new(vm)?, vm.get_current_thread()?);
    let task: Object = vm.get("TASK")?;
    vm.enable::<FieldAccess>(None)?;
    Findings::of(["Int", "Float", "Object", "Long"], |kind| {
        let (getter, name) = (format!("get{kind}"), format!("own{kind}"));
        let field = Field { name, class: vm.guest()?, object: Some(task.clone()) };
        vm.set_field_access_watch(&field.class, id_of(&field)?)?;
        (0..10).try_for_each(|_| task.call::<()>(&getter, ()))?;
        let read = Seen::Read(place_of(vm, &getter, Opcode::GETFIELD)?, field);
        trace.expect(&thread, &vec![read; 10], &format!("in ten calls of {getter}"))
    })
}

/// Each write of a watched field is reported with the exact new value, even an unchanged one, and
/// also in code that has run or been compiled before. No other field is.
#[jvm_test(
    guest = "watches.Fields",
    capabilities = [can_generate_field_modification_events, can_get_bytecodes],
    each(tier = [Interpreted, C2, Graal, J9Jit], kind = kinds_for_events(tier)),
    covers = ["SetFieldModificationWatch", "FieldModification"],
)]
fn each_write_is_reported(vm: &Vm, tier: Tier, kind: ThreadKind) -> Outcome {
    let (fields, code) = (fields(vm)?, Listing::of(vm, "write")?);
    let writes = code.all(Opcode::PUTFIELD).chain(code.all(Opcode::PUTSTATIC)).zip(fields.clone());
    let mut round: Vec<_> = writes.map(|(at, (f, value))| Seen::Write(at, f, value)).collect();
    let inherited = place_of(vm, "inherited", Opcode::PUTFIELD)?;
    round.insert(0, Seen::Write(inherited, own_int_of(vm, "HEIR")?, Value::Int(0)));
    let watch = || {
        for (field, _) in &fields {
            vm.set_field_modification_watch(&field.class, id_of(field)?)?;
        }
        Ok(())
    };
    Trace::new(vm)?.expect_while_enabled(
        tier,
        kind,
        &[FieldModification::KIND],
        watch,
        &rounds(round),
    )?;
    for (Field { name, class, object }, value) in fields {
        let stored: Value = object.map_or_else(|| class.get_static(&name), |o| o.get(&name))?;
        check_eq!(stored, value, "the value in {name}");
    }
    Ok(())
}

/// Each watch of a field is set and cleared on its own, and only once. A write is reported while
/// the field still has its old value.
#[jvm_test(
    guest = "watches.Counters",
    capabilities = [can_generate_field_access_events, can_generate_field_modification_events],
    covers = [
        "SetFieldAccessWatch", "ClearFieldAccessWatch", "SetFieldModificationWatch",
        "ClearFieldModificationWatch", "FieldAccess", "FieldModification",
    ],
)]
fn watches_are_independent(vm: &Vm) -> Outcome {
    let (class, count) = (vm.guest()?, vm.method("count")?);
    let (own, shared) = (class.field_id("own")?, class.field_id("shared")?);
    let reads = vm.record(|_, read: FieldAccess| Ok(Some(read.field)))?;
    let writes = vm.record(|_, write: FieldModification| Ok(Some(write.field)))?;
    let name = |field| {
        if field == own {
            "own"
        } else if field == shared {
            "shared"
        } else {
            "?"
        }
    };
    let mut trace = String::new();
    let mut note = |when: &str| {
        count.call::<()>(())?;
        let [read, written] =
            [&reads, &writes].map(|it| Vec::from_iter(it.take().into_iter().map(name)));
        trace += &format!("{when}: read {read:?}, written {written:?}\n");
        agent::Result::Ok(())
    };
    for field in [own, shared] {
        check_err!(vm.clear_field_access_watch(&class, field), NOT_FOUND);
        vm.set_field_access_watch(&class, field)?;
        check_err!(vm.set_field_access_watch(&class, field), DUPLICATE);
        check_err!(vm.clear_field_modification_watch(&class, field), NOT_FOUND);
        vm.set_field_modification_watch(&class, field)?;
        check_err!(vm.set_field_modification_watch(&class, field), DUPLICATE);
    }
    note("with all watches")?;
    vm.clear_field_access_watch(&class, own)?;
    vm.clear_field_modification_watch(&class, shared)?;
    note("with two cleared")?;
    check_err!(vm.clear_field_access_watch(&class, own), NOT_FOUND);
    check_err!(vm.clear_field_modification_watch(&class, shared), NOT_FOUND);
    vm.clear_field_access_watch(&class, shared)?;
    vm.clear_field_modification_watch(&class, own)?;
    note("with all cleared")?;

    let changes = vm.listen(|_, write: FieldModification| {
        Ok(Some((write.field_class.get_static::<Value>("shared")?, write.new_value)))
    })?;
    vm.set_field_modification_watch(&class, shared)?;
    count.call::<()>(())?;
    check_eq!(changes.take(), [(Value::Int(3), Value::Int(4))], "the old and the new value");
    vm.snapshot(trace)
}

/// A watch takes effect in a compiled frame that is already running.
#[jvm_test(
    guest = "frames.Spinner",
    capabilities = [can_generate_field_modification_events, can_get_bytecodes],
    each(tier = [C2, Graal, J9Jit]),
    covers = ["SetFieldModificationWatch", "FieldModification"],
)]
fn running_frame_meets_a_new_watch(vm: &Vm, tier: Tier) -> Outcome {
    let (trace, worker) = (Trace::new(vm)?, Worker::spinning(vm, tier)?);
    let field = Field { name: "result".into(), class: vm.guest()?, object: None };
    vm.enable::<FieldModification>(None)?;
    vm.set_field_modification_watch(&field.class, id_of(&field)?)?;
    vm.run("stop", ())?;
    worker.finish()?;
    let write = Seen::Write(place_of(vm, "run", Opcode::PUTSTATIC)?, field, vm.get("result")?);
    trace.expect(&worker.thread, &[write], "after the loop")
}
