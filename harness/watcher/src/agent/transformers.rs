//! Sees what goes wrong in the transformers of Java agents, which the JDK keeps to itself.

use super::callbacks::Arguments;
use super::{locked, log, watcher};
use crate::{Focus, Frame, Incident, Kind};
use foldhash::HashSet;
use jvm_conform_jvmti::sys::*;
use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::ptr::{null, null_mut};
use std::sync::{LazyLock, Mutex, OnceLock};

/// It calls each transformer, and catches all that they throw.
const MANAGER: &str = "Lsun/instrument/TransformerManager;";
const MOST_FRAMES: jint = 40;

/// A class that a Java agent's transformers are working on.
struct Offer {
    name: String,
    loader: jobject,
    is_new: bool,
    /// The one during which it has come.
    outer: *const Offer,
}

thread_local! {
    static OFFER: Cell<*const Offer> = const { Cell::new(null()) };
    /// The watcher's own calls of Java code have events too.
    static IS_BUSY: Cell<bool> = const { Cell::new(false) };
}

/// The address of a global reference to `LinkageError`.
static LINKAGE_ERROR: OnceLock<usize> = OnceLock::new();
/// The names of the classes that a transformer has changed.
static CHANGED: LazyLock<Mutex<HashSet<String>>> = LazyLock::new(Mutex::default);

macro_rules! jni {
    ($jni:expr, $name:ident($($argument:expr),*)) => { ((**$jni).v1_2.$name)($jni, $($argument),*) };
}

/// # Safety
///
/// It is this thread's environment.
pub unsafe fn prepare(jni: *mut JNIEnv) {
    // SAFETY: the caller's promise, and each JDK has this class.
    LINKAGE_ERROR.get_or_init(|| unsafe {
        jni!(jni, NewGlobalRef(jni!(jni, FindClass(c"java/lang/LinkageError".as_ptr())))) as usize
    });
}

/// Runs the transformers of one agent.
///
/// # Safety
///
/// The arguments are those of `ClassFileLoadHook`.
pub unsafe fn offer(arguments: &Arguments, transform: impl FnOnce() -> jint) -> jint {
    let [_, jni, redefined, loader, name, .., new_class] = *arguments;
    if watcher().options.focus != Focus::Transformers || name == 0 || jni == 0 {
        return transform();
    }
    // SAFETY: the caller's promise. Each outer offer lies further up this thread's stack.
    unsafe {
        let jni = jni as *mut JNIEnv;
        let name = CStr::from_ptr(name as *const c_char).to_string_lossy().replace('/', ".");
        let offer = Offer { name, loader: loader as _, is_new: redefined == 0, outer: OFFER.get() };
        let mut outer = std::iter::successors(offer.outer.as_ref(), |it| it.outer.as_ref());
        let is_again = |it: &Offer| {
            it.is_new && it.name == offer.name && jni!(jni, IsSameObject(it.loader, offer.loader))
        };
        if offer.is_new && outer.any(is_again) {
            let message = format!("{} is loaded again while it is transformed", offer.name);
            Java::with(jni, |java| {
                let frames = java.frames(java.new_throwable()?)?;
                report(Kind::Circularity, "java.lang.LinkageError", message, frames)
            });
        }
        let before = *(new_class as *const usize);
        OFFER.set(&offer);
        let result = transform();
        OFFER.set(offer.outer);
        if *(new_class as *const usize) != before {
            locked(&CHANGED).insert(offer.name);
        }
        result
    }
}

/// The callback of `ExceptionCatch`.
pub unsafe extern "C" fn caught(
    _: *mut jvmtiEnv,
    jni: *mut JNIEnv,
    _: jthread,
    method: jmethodID,
    _: jlocation,
    exception: jobject,
) {
    let Some(linkage_error) = LINKAGE_ERROR.get().filter(|_| !exception.is_null()) else { return };
    // SAFETY: the JVM passes these, and the offer lies further up this thread's stack.
    unsafe {
        let offer = OFFER.get().as_ref();
        let is_linkage = jni!(jni, IsInstanceOf(exception, *linkage_error as jclass));
        if offer.is_none() && !is_linkage {
            return;
        }
        Java::with(jni, |java| {
            let catcher = declaring_class(method)?;
            let is_swallowed = catcher == MANAGER;
            if !is_swallowed && (!is_linkage || catcher.starts_with("Lconform/")) {
                return None;
            }
            let class = java.text(jni!(jni, GetObjectClass(exception)))?.replacen("class ", "", 1);
            let (text, frames) = (java.text(exception)?, java.frames(exception)?);
            let text = text.lines().next().unwrap_or_default();
            let message = match offer {
                Some(offer) => format!("{}: {text}", offer.name),
                None => text.to_owned(),
            };
            let kind = match class.as_str() {
                _ if is_swallowed => Kind::TransformerThrew,
                "java.lang.ClassCircularityError" => Kind::Circularity,
                _ if offer.is_none() && is_in_changed_code(frames.first()?) => Kind::Linkage,
                _ => return None,
            };
            report(kind, &class, message, frames)
        });
    }
}

fn is_in_changed_code(frame: &str) -> bool {
    let (method, source) = frame.split_once('(').unwrap_or_default();
    let class = method.rsplit('/').next().and_then(|it| it.rsplit_once('.')).unwrap_or_default().0;
    !source.starts_with("Native") && locked(&CHANGED).contains(class)
}

fn report(kind: Kind, subject: &str, message: String, frames: Vec<String>) -> Option<()> {
    // What led to the loading of the class is not the agent's matter, and differs each time.
    let frames =
        frames.into_iter().take_while(|it| !it.contains("sun.instrument.TransformerManager"));
    let callback = if OFFER.get().is_null() { "" } else { "transform" }.to_owned();
    let frames = frames.map(Frame::Java).collect();
    log::add(Incident { message, callback, frames, ..Incident::new(kind, subject) }, 1);
    Some(())
}

unsafe fn declaring_class(method: jmethodID) -> Option<String> {
    let (env, mut class, mut text) = (watcher().env, null_mut(), null_mut());
    // SAFETY: the method is running, and the JVM returns a string.
    unsafe {
        env.GetMethodDeclaringClass(method, &mut class).ok()?;
        env.GetClassSignature(class, &mut text, null_mut()).ok()?;
        let signature = CStr::from_ptr(text).to_string_lossy().into_owned();
        env.Deallocate(text.cast()).ok().map(|()| signature)
    }
}

/// This thread's JNI environment. Each method takes valid references, and gives none if Java code
/// has thrown.
struct Java(*mut JNIEnv);

impl Java {
    unsafe fn with(jni: *mut JNIEnv, body: impl FnOnce(&Self) -> Option<()>) {
        // SAFETY: the callers pass this thread's environment, with no exception pending.
        unsafe {
            if !IS_BUSY.replace(true) {
                if jni!(jni, PushLocalFrame(4 * MOST_FRAMES)) == 0 {
                    body(&Self(jni));
                    jni!(jni, PopLocalFrame(null_mut()));
                }
                jni!(jni, ExceptionClear());
                IS_BUSY.set(false);
            }
        }
    }

    unsafe fn call(&self, object: jobject, name: &CStr, descriptor: &CStr) -> Option<jobject> {
        // SAFETY: the callers name a method without parameters that returns an object.
        unsafe {
            let class = jni!(self.0, GetObjectClass(object));
            let method = jni!(self.0, GetMethodID(class, name.as_ptr(), descriptor.as_ptr()));
            let method = Some(method).filter(|it| !it.is_null())?;
            Some(jni!(self.0, CallObjectMethodA(object, method, [].as_ptr())))
                .filter(|it| !it.is_null())
        }
    }

    unsafe fn text(&self, object: jobject) -> Option<String> {
        // SAFETY: `toString` returns a string, whose characters are copied before their release.
        unsafe {
            let string = self.call(object, c"toString", c"()Ljava/lang/String;")?;
            let characters = jni!(self.0, GetStringUTFChars(string, null_mut()));
            let text = CStr::from_ptr(characters.as_ref()?).to_string_lossy().into_owned();
            jni!(self.0, ReleaseStringUTFChars(string, characters));
            Some(text)
        }
    }

    unsafe fn frames(&self, throwable: jobject) -> Option<Vec<String>> {
        // SAFETY: the method returns an array of objects.
        unsafe {
            let array =
                self.call(throwable, c"getStackTrace", c"()[Ljava/lang/StackTraceElement;")?;
            let indices = 0..jni!(self.0, GetArrayLength(array)).min(MOST_FRAMES);
            indices
                .map(|index| self.text(jni!(self.0, GetObjectArrayElement(array, index))))
                .collect()
        }
    }

    unsafe fn new_throwable(&self) -> Option<jobject> {
        // SAFETY: the class has this constructor.
        unsafe {
            let class = *LINKAGE_ERROR.get()? as jclass;
            let constructor = jni!(self.0, GetMethodID(class, c"<init>".as_ptr(), c"()V".as_ptr()));
            Some(jni!(self.0, NewObjectA(class, constructor, [].as_ptr())))
                .filter(|it| !it.is_null())
        }
    }
}
