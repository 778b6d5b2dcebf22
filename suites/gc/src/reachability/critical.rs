//! JNI's critical regions.

use super::{provoke, settle, small_heap};
use agent::sys::JNIEnv;
use agent::{Jni, Primitive};
use jvm_conform_case::prelude::*;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::mpsc;
use std::time::Duration;

const LENGTH: usize = 256;
/// Outside Latin-1, so that the JVM need not copy it.
const TEXT: &str = "κρίσιμη περιοχή";
/// A collector may wait for the region to end, so the region must not wait for the collector
/// without a limit. The verdict on a right JVM does not depend on it.
const LONGEST_STAY: Duration = Duration::from_millis(100);

/// An array's critical region, which ends on drop. Meanwhile the thread must use no other JNI.
pub(super) struct Critical<'a> {
    env: *mut JNIEnv,
    array: &'a Object,
    pub elements: *mut c_void,
}

impl<'a> Critical<'a> {
    /// # Safety
    ///
    /// `array` is a primitive array.
    pub unsafe fn enter(jni: Jni, array: &'a Object) -> Self {
        let env = jni.pointer();
        // SAFETY: the caller's promise.
        let elements =
            unsafe { ((**env).v1_6.GetPrimitiveArrayCritical)(env, array.raw(), null_mut()) };
        assert!(!elements.is_null(), "GetPrimitiveArrayCritical returned null");
        Self { env, array, elements }
    }

    /// Whether it shows the array itself. `-Xcheck:jni` hands out copies without saying so, but two
    /// of those cannot lie in one place.
    pub fn is_in_place(&self, jni: Jni) -> bool {
        // SAFETY: the array is a primitive one, and regions may be nested.
        unsafe { Self::enter(jni, self.array) }.elements == self.elements
    }
}

impl Drop for Critical<'_> {
    fn drop(&mut self) {
        let Self { env, array, elements } = *self;
        // SAFETY: this thread got the elements from this array.
        unsafe { ((**env).v1_6.ReleasePrimitiveArrayCritical)(env, array.raw(), elements, 0) }
    }
}

/// What a thread saw at the end of its stay.
struct Seen {
    numbers: Vec<i32>,
    text: String,
    moved: bool,
}

/// Holds both objects critically during `wait`, and then negates the array's elements.
///
/// # Safety
///
/// `array` is an `int[LENGTH]`, and `string` equals `TEXT`.
unsafe fn stay(array: &Object, string: &Object, wait: impl FnOnce()) -> agent::Result<Seen> {
    let jni = Jni::current()?;
    let env = jni.pointer();
    // SAFETY: the types and lengths are the caller's promise, and regions may be nested.
    unsafe {
        let outer = Critical::enter(jni, array);
        let characters = ((**env).v1_6.GetStringCritical)(env, string.raw(), null_mut());
        assert!(!characters.is_null(), "GetStringCritical returned null");
        // Leaving a nested region must not end the outer one.
        let was_in_place = outer.is_in_place(jni);
        wait();
        let moved = was_in_place && !outer.is_in_place(jni);
        let units = std::slice::from_raw_parts(characters, TEXT.encode_utf16().count());
        let elements = std::slice::from_raw_parts_mut(outer.elements.cast::<i32>(), LENGTH);
        let seen =
            Seen { numbers: elements.to_vec(), text: String::from_utf16_lossy(units), moved };
        elements.iter_mut().for_each(|element| *element = -*element);
        ((**env).v1_6.ReleaseStringCritical)(env, string.raw(), characters);
        Ok(seen)
    }
}

/// While one thread is in a critical region, another allocates or asks for a collection. Whether
/// the collector waits or pins, the array and the string keep their place and contents, what is
/// written reaches the array, and the other thread gets its memory.
#[jvm_test(
    guest = "reachability.Natives",
    flags = [small_heap(gc)],
    each(gc = Collector::reclaiming_on_any_jvm()),
    covers = ["GetPrimitiveArrayCritical", "ReleasePrimitiveArrayCritical", "GetStringCritical"],
)]
fn region_is_stable_while_others_collect(vm: &Vm, gc: Collector) -> Outcome {
    let numbers: Vec<i32> = (1..).take(LENGTH).collect();
    let negated: Vec<i32> = numbers.iter().map(|number| -number).collect();
    for step in ["Young", "Full"] {
        vm.run("litter", 2048)?;
        let (array, string) = (&i32::new_array(&numbers)?, &Object::new_string(TEXT)?);
        vm.run("litter", 2048)?;
        let (entered, has_entered) = mpsc::channel::<()>();
        let (collected, has_collected) = mpsc::channel::<()>();
        let wait = move || {
            drop(entered);
            let _collected_or_held_up = has_collected.recv_timeout(LONGEST_STAY);
        };
        let seen = std::thread::scope(|scope| {
            // SAFETY: the objects were made above with these types and contents.
            let visit = || unsafe { stay(array, string, wait) };
            let visitor = scope.spawn(|| agent::on_attached_thread(visit));
            let _disconnected = has_entered.recv();
            provoke(step)?;
            drop(collected);
            visitor.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        check!(!seen.moved, "the array moved during {step}");
        check_eq!(seen.numbers, numbers, "the array during {step}");
        check_eq!(seen.text, TEXT, "the string during {step}");
        settle()?;
        check_eq!(i32::read_array(array)?, negated, "the array after {step}");
    }
    Ok(())
}
