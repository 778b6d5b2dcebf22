//! Watched fields that native code reads and writes.

use super::{fields, id_of};
use crate::support::trace::Field;
use jvm_conform_case::agent::{Jni, Nullable, Result};
use jvm_conform_case::prelude::*;

/// Writes a field with the JNI function for the value's type.
///
/// # Safety
///
/// The field has the value's type, and is static just if it has no object.
unsafe fn write(field: &Field, value: &Value) -> Result<()> {
    let (jni, id) = (Jni::current()?, id_of(field)?.raw());
    let env = jni.pointer();
    macro_rules! set {
        ($instance:ident, $static:ident, $value:expr) => {
            match &field.object {
                Some(object) => ((**env).v1_6.$instance)(env, object.raw(), id, $value),
                None => ((**env).v1_6.$static)(env, field.class.raw(), id, $value),
            }
        };
    }
    // SAFETY: the caller's promise.
    unsafe {
        match *value {
            Value::Boolean(z) => set!(SetBooleanField, SetStaticBooleanField, z),
            Value::Byte(b) => set!(SetByteField, SetStaticByteField, b),
            Value::Char(c) => set!(SetCharField, SetStaticCharField, c),
            Value::Short(s) => set!(SetShortField, SetStaticShortField, s),
            Value::Int(i) => set!(SetIntField, SetStaticIntField, i),
            Value::Long(j) => set!(SetLongField, SetStaticLongField, j),
            Value::Float(f) => set!(SetFloatField, SetStaticFloatField, f),
            Value::Double(d) => set!(SetDoubleField, SetStaticDoubleField, d),
            Value::Object(ref l) => {
                set!(SetObjectField, SetStaticObjectField, l.as_ref().or_null())
            }
            Value::Void => unreachable!("no field is void"),
        }
    }
    jni.check()
}

fn read(field: &Field) -> Result<Value> {
    match &field.object {
        Some(object) => object.get(&field.name),
        None => field.class.get_static(&field.name),
    }
}

/// Each JNI function that gets or sets a watched field causes one event, which names the native
/// method, until the watch is cleared.
#[jvm_test(
    guest = "watches.Fields",
    capabilities = [can_generate_field_access_events, can_generate_field_modification_events],
    covers = [
        "SetFieldAccessWatch", "ClearFieldAccessWatch", "SetFieldModificationWatch",
        "ClearFieldModificationWatch", "FieldAccess", "FieldModification",
    ],
)]
fn native_reads_and_writes_are_reported(vm: &Vm) -> Outcome {
    let reads = vm.record(|_, e: FieldAccess| {
        Ok(Some((e.thread, e.method, e.field_class, e.object, e.field)))
    })?;
    let writes = vm.record(|_, e: FieldModification| {
        Ok(Some(((e.thread, e.method, e.field_class, e.object, e.field), e.new_value)))
    })?;
    let (thread, native) = (vm.get_current_thread()?, vm.get_frame_location(None, 0)?.method);
    for (field, value) in fields(vm)? {
        let (id, Field { name, class, object }) = (id_of(&field)?, &field);
        let write_and_read = || -> Outcome {
            // SAFETY: `fields` pairs each field with its object and a value of its type.
            unsafe { write(&field, &value) }?;
            check_eq!(read(&field)?, value, "the value in {name}");
            Ok(())
        };
        vm.set_field_access_watch(class, id)?;
        vm.set_field_modification_watch(class, id)?;
        write_and_read()?;
        vm.clear_field_access_watch(class, id)?;
        vm.clear_field_modification_watch(class, id)?;
        write_and_read()?;
        let event = (thread.clone(), native, class.clone(), object.clone(), id);
        check_eq!(writes.take(), [(event.clone(), value)], "the writes of {name}");
        check_eq!(reads.take(), [event], "the reads of {name}");
    }
    Ok(())
}
