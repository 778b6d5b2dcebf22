//! Puts a defective function into the table.

use crate::catalogue::{Change, Count, Defect, Place, Site, catalogue};
use crate::libraries::plant_native;
use crate::occasion::Occasion;
use jvm_conform_jvmti::sys::{Function, JVMTI_MIN_EVENT_TYPE_VAL, jobject, jvmtiEventCallbacks};
use jvm_conform_jvmti::{Error, Jni, Jvmti, Result};
use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// On the 64-bit Unix ABIs, integers and floating-point numbers travel in separate registers and
/// the caller cleans up. So this one signature can forward any JVMTI function.
pub(crate) type AnyFunction =
    unsafe extern "C" fn(usize, usize, usize, usize, usize, usize, f64) -> i32;
/// Likewise for callbacks, which have up to ten arguments.
type AnyCallback =
    unsafe extern "C" fn(usize, usize, usize, usize, usize, usize, usize, usize, usize, usize);

static PLANTED: OnceLock<(Defect, Occasion, AnyFunction, bool)> = OnceLock::new();
static DOUBLED_CALLBACK: AtomicUsize = AtomicUsize::new(0);

/// Plants the mutant with this name in the running JVM.
pub fn plant(name: &str) -> Result<()> {
    let mutant = catalogue().into_iter().find(|mutant| mutant.name == name);
    let mutant = mutant.ok_or_else(|| Error::Usage(format!("there is no mutant {name:?}")))?;
    match mutant.site {
        Site::Native(name, fault) => plant_native(name, fault),
        Site::Table(function, defect, occasion) => {
            occasion.prepare()?;
            let takes_float = function.name.ends_with("Float") || function.name.ends_with("Double");
            let original = replace(function, defective)?;
            PLANTED.get_or_init(|| (defect, occasion, original, takes_float));
            Ok(())
        }
    }
}

/// Gives the entry that was there.
pub(crate) fn replace(function: &Function, entry: AnyFunction) -> Result<AnyFunction> {
    let env = Jvmti::new()?.raw;
    let original = env.address(function.name, function.position, function.since)?;
    // SAFETY: see `AnyFunction`. HotSpot's table is writable, and no other thread uses it yet.
    unsafe {
        *(*env.pointer()).add(function.position - 1).cast_mut() = entry as *const c_void;
        Ok(transmute::<*const c_void, AnyFunction>(original))
    }
}

unsafe extern "C" fn defective(
    env: usize,
    a: usize,
    b: usize,
    c: usize,
    d: usize,
    e: usize,
    float: f64,
) -> i32 {
    let &(defect, occasion, original, takes_float) = PLANTED.get().expect("it is set at load");
    let mut arguments = [a, b, c, d, e];
    // SAFETY: the arguments are the caller's, but for the planted change.
    let call =
        |[a, b, c, d, e]: [usize; 5], float: f64| unsafe { original(env, a, b, c, d, e, float) };
    // SAFETY: only a function that takes a thread first has a defect for virtual ones.
    if !unsafe { occasion.has_come(a, b) } {
        return call(arguments, float);
    }
    match defect {
        Defect::NoEffect => 0,
        Defect::Hang => loop {
            std::thread::park();
        },
        Defect::Crash { parameter } => {
            arguments[parameter] = size_of::<usize>();
            call(arguments, float)
        }
        Defect::SwallowedError => {
            call(arguments, float);
            0
        }
        Defect::WrongInput { change: Change::FlippedBit, .. } if takes_float => {
            call(arguments, f64::from_bits(float.to_bits() ^ 1))
        }
        Defect::WrongInput { parameter, change } => {
            // SAFETY: the change is to a number, which fits in its argument.
            unsafe { apply(change, (&raw mut arguments[parameter]).cast()) };
            call(arguments, float)
        }
        Defect::WrongOutput { parameter, place, offset, change } => {
            let code = call(arguments, float);
            if code == 0 && arguments[parameter] != 0 {
                // SAFETY: the call has filled the output, whose layout the catalogue describes.
                unsafe {
                    for start in outputs(&arguments, parameter, place) {
                        apply(change, start.add(offset));
                    }
                }
            }
            code
        }
        Defect::ClearedException => {
            let _ = Jni::current().and_then(Jni::check);
            call(arguments, float)
        }
        Defect::EffectOfAnError | Defect::LeakOfAnError | Defect::ExceptionOfAnError => {
            let code = call(arguments, float);
            match defect {
                _ if code == 0 => {}
                Defect::EffectOfAnError => drop(call([0, b, c, d, e], float)),
                Defect::LeakOfAnError => drop(leak()),
                _ => drop(throw()),
            }
            code
        }
        Defect::LostEvent(_) | Defect::DoubledEvent(_) if a == 0 => call(arguments, float),
        Defect::LostEvent(number) | Defect::DoubledEvent(number) => {
            let mut callbacks: jvmtiEventCallbacks = [std::ptr::null(); _];
            let size = (b as i32).clamp(0, size_of_val(&callbacks) as i32) as usize;
            // SAFETY: the caller gave this many bytes.
            unsafe { callbacks.as_mut_ptr().cast::<u8>().copy_from(a as *const u8, size) };
            let callback = &mut callbacks[(number - JVMTI_MIN_EVENT_TYPE_VAL) as usize];
            if matches!(defect, Defect::LostEvent(_)) {
                *callback = std::ptr::null();
            } else if !callback.is_null() {
                DOUBLED_CALLBACK.store(*callback as usize, Ordering::SeqCst);
                *callback = twice as *const c_void;
            }
            arguments[0] = callbacks.as_ptr() as usize;
            call(arguments, float)
        }
    }
}

fn leak() -> Result<()> {
    static ALLOCATOR: OnceLock<Result<Jvmti>> = OnceLock::new();
    ALLOCATOR.get_or_init(Jvmti::new).clone()?.allocate(&[0; 256])?.into_raw();
    Ok(())
}

fn throw() -> Result<()> {
    let env = Jni::current()?.pointer();
    // SAFETY: the name is a C string. No such class exists, so this leaves an error pending.
    unsafe { ((**env).v1_6.FindClass)(env, c"planted/Missing".as_ptr()) };
    Ok(())
}

#[allow(clippy::too_many_arguments)]
unsafe extern "C" fn twice(
    a: usize,
    b: usize,
    c: usize,
    d: usize,
    e: usize,
    f: usize,
    g: usize,
    h: usize,
    i: usize,
    j: usize,
) {
    // SAFETY: see `AnyCallback`; the address was stored before this function was installed.
    unsafe {
        let callback = transmute::<usize, AnyCallback>(DOUBLED_CALLBACK.load(Ordering::SeqCst));
        callback(a, b, c, d, e, f, g, h, i, j);
        callback(a, b, c, d, e, f, g, h, i, j);
    }
}

/// The start of the output, or of each of its elements.
///
/// # Safety
///
/// The arguments are those of a call that succeeded, and `place` describes the parameter.
unsafe fn outputs(arguments: &[usize], parameter: usize, place: Place) -> Vec<*mut u8> {
    let pointer = arguments[parameter] as *mut u8;
    let Place::Elements { count, stride, given } = place else { return vec![pointer] };
    // SAFETY: the caller's promise.
    unsafe {
        let start = if given { pointer } else { *pointer.cast::<*mut u8>() };
        let count = match count {
            Count::Input(index) => arguments[index] as i32,
            Count::Output(index) => *(arguments[index] as *const i32),
        };
        (0..count.max(0) as usize).map(|index| start.add(index * stride)).collect()
    }
}

/// # Safety
///
/// `place` holds a value of the type that the change is for.
unsafe fn apply(change: Change, place: *mut u8) {
    let (int, long) = (place.cast::<i32>(), place.cast::<i64>());
    // SAFETY: the caller's promise.
    unsafe {
        match change {
            Change::NextInt => *int = (*int).wrapping_add(1),
            Change::NextLong => *long = (*long).wrapping_add(1),
            Change::DoubledLong => *long = (*long).wrapping_mul(2),
            Change::OneFewer => *int -= i32::from(*int > 0),
            Change::FlippedBit => *place ^= 1,
            Change::ZeroInt => *int = 0,
            Change::NullPointer => *place.cast::<usize>() = 0,
            Change::LastCharacter => {
                let text = *place.cast::<*mut c_char>();
                if !text.is_null() && *text != 0 {
                    *text.add(CStr::from_ptr(text).count_bytes() - 1) ^= 1;
                }
            }
            Change::OtherObject => {
                let object = place.cast::<jobject>();
                if let Some(env) = Jni::current().ok().filter(|_| !(*object).is_null()) {
                    *object = ((**env.pointer()).v1_6.GetObjectClass)(env.pointer(), *object);
                }
            }
        }
    }
}
