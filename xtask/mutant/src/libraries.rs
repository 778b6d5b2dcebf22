//! Defects behind the JDK's Java interfaces: `java.lang.instrument` rests on JVMTI, and the beans
//! on native methods.

use jvm_conform_jvmti::events::NativeMethodBind;
use jvm_conform_jvmti::{Capabilities, Jvmti, Result};
use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// A method, and the defect of JVMTI that is one of its own.
pub(crate) const INSTRUMENTATION: [(&str, &str); 12] = [
    ("ClassFileTransformer.transform", "ClassFileLoadHook:lost"),
    ("ClassFileTransformer.transform", "ClassFileLoadHook:doubled"),
    (
        "Instrumentation.appendToBootstrapClassLoaderSearch",
        "AddToBootstrapClassLoaderSearch:no-effect",
    ),
    ("Instrumentation.getAllLoadedClasses", "GetLoadedClasses:wrong-output-classes"),
    ("Instrumentation.getInitiatedClasses", "GetClassLoaderClasses:wrong-output-class_count"),
    ("Instrumentation.getObjectSize", "GetObjectSize:wrong-output-size"),
    ("Instrumentation.isModifiableClass", "IsModifiableClass:wrong-output-is_modifiable_class"),
    ("Instrumentation.redefineClasses", "RedefineClasses:swallowed-error"),
    ("Instrumentation.redefineClasses", "RedefineClasses:wrong-input-class_count"),
    ("Instrumentation.retransformClasses", "RetransformClasses:swallowed-error"),
    ("Instrumentation.retransformClasses", "RetransformClasses:wrong-input-class_count"),
    ("Instrumentation.setNativeMethodPrefix", "SetNativeMethodPrefixes:no-effect"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fault {
    /// It does nothing, and returns 0, false or null.
    Idle,
    Doubled,
}

/// A method, the native method behind it, and what is wrong with that.
pub(crate) const BEANS: [(&str, &str, Fault); 14] = [
    ("ClassLoadingMXBean.getUnloadedClassCount", "getUnloadedClassCount", Fault::Idle),
    ("ClassLoadingMXBean.setVerbose", "setVerboseClass", Fault::Idle),
    ("GarbageCollectionNotificationInfo.from", "setNotificationEnabled", Fault::Idle),
    ("GarbageCollectorMXBean.getCollectionCount", "getCollectionCount", Fault::Doubled),
    ("GarbageCollectorMXBean.getCollectionTime", "getCollectionTime", Fault::Doubled),
    ("GarbageCollectorMXBean.getCollectionTime", "getCollectionTime", Fault::Idle),
    ("GarbageCollectorMXBean.getLastGcInfo", "getLastGcInfo0", Fault::Idle),
    ("MemoryMXBean.isVerbose", "getVerboseGC", Fault::Idle),
    ("MemoryMXBean.setVerbose", "setVerboseGC", Fault::Idle),
    ("MemoryPoolMXBean.getCollectionUsage", "getCollectionUsage0", Fault::Idle),
    ("MemoryPoolMXBean.resetPeakUsage", "resetPeakUsage0", Fault::Idle),
    ("MemoryPoolMXBean.setCollectionUsageThreshold", "setCollectionThreshold0", Fault::Idle),
    ("MemoryPoolMXBean.setUsageThreshold", "setUsageThreshold0", Fault::Idle),
    ("ThreadMXBean.getThreadAllocatedBytes", "getThreadAllocatedMemory0", Fault::Doubled),
];

static ORIGINAL: AtomicUsize = AtomicUsize::new(0);

extern "C" fn idle() -> usize {
    0
}

unsafe extern "C" fn doubled(env: usize, receiver: usize, argument: usize) -> i64 {
    type Getter = unsafe extern "C" fn(usize, usize, usize) -> i64;
    // SAFETY: each method that is doubled returns a long and takes one argument at most, and its
    // address was stored before this function was bound.
    unsafe {
        2 * std::mem::transmute::<usize, Getter>(ORIGINAL.load(SeqCst))(env, receiver, argument)
    }
}

pub(crate) fn plant_native(name: &'static str, fault: Fault) -> Result<()> {
    let env = Jvmti::new()?;
    env.add_capabilities(Capabilities::named(["can_generate_native_method_bind_events"])?)?;
    env.on(move |env, event: NativeMethodBind| {
        // The first are bound before a method can be asked for its name.
        if env.get_method_name(event.method).is_ok_and(|it| it.name == name) {
            ORIGINAL.store(event.address, SeqCst);
            let function = match fault {
                Fault::Idle => idle as *const c_void,
                Fault::Doubled => doubled as *const c_void,
            };
            // SAFETY: in the C convention, a function may ignore its arguments.
            unsafe { event.redirect(function) };
        }
        Ok(())
    })?;
    env.enable::<NativeMethodBind>(None)
}
