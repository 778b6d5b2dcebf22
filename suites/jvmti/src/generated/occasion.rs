//! Who can make a call, and what an event tells the calls in its callback.

use jvm_conform_case::agent::Result;
use jvm_conform_case::prelude::*;

/// The agent threads.
pub const ACTORS: [&str; 3] = ["actor1", "actor2", "actor3"];
/// The workload's native method.
pub const NATIVE: &str = "native";

/// The arguments of a callback as machine words, and 0 for those that it lacks.
#[derive(Clone, Copy, Default)]
pub struct Occasion {
    /// The event's name, or else who calls.
    pub name: &'static str,
    pub thread: usize,
    pub method: usize,
    pub location: usize,
    pub catch_method: usize,
    pub catch_location: usize,
    pub class: usize,
    pub object: usize,
    pub field: usize,
}

type Listener = fn(Occasion);

/// An event that scenarios switch.
pub struct Source {
    pub kind: EventKind,
    pub capability: Option<&'static str>,
    /// Each field of [`Occasion`] that it fills, with the callback's parameter.
    pub tells: &'static [(&'static str, &'static str)],
    /// Whether its callback may call any function.
    pub allows_calls: bool,
    /// Sets a callback that hands each event on.
    pub listen: fn(&Vm, Listener) -> Result<()>,
}

impl Source {
    pub fn named(name: &str) -> Option<&'static Self> {
        SOURCES.iter().find(|source| source.kind.name == name)
    }

    pub fn has(&self, field: &str) -> bool {
        self.tells.iter().any(|(own, _)| *own == field)
    }
}

trait Word {
    fn word(&self) -> usize;
}

impl Word for Object {
    fn word(&self) -> usize {
        self.raw() as usize
    }
}

impl Word for agent::MethodId {
    fn word(&self) -> usize {
        self.raw() as usize
    }
}

impl Word for agent::FieldId {
    fn word(&self) -> usize {
        self.raw() as usize
    }
}

impl Word for i64 {
    fn word(&self) -> usize {
        *self as usize
    }
}

impl<T: Word> Word for Option<T> {
    fn word(&self) -> usize {
        self.as_ref().map_or(0, Word::word)
    }
}

macro_rules! sources {
    ($($event:ident $allows_calls:literal $($capability:ident)? { $($field:ident: $from:ident),* })*) => {
        pub static SOURCES: &[Source] = &[$(Source {
            kind: $event::KIND,
            capability: [$(Some(stringify!($capability)),)? None][0],
            tells: &[$((stringify!($field), stringify!($from))),*],
            allows_calls: $allows_calls,
            listen: |vm, act| {
                vm.on(move |_, _event: $event| {
                    let name = $event::KIND.name;
                    act(Occasion { name, $($field: _event.$from.word(),)* ..Occasion::default() });
                    Ok(())
                })
            },
        }),*];
    };
}

sources! {
    SingleStep true can_generate_single_step_events { thread: thread, method: method, location: location }
    Breakpoint true can_generate_breakpoint_events { thread: thread, method: method, location: location }
    MethodEntry true can_generate_method_entry_events { thread: thread, method: method }
    MethodExit true can_generate_method_exit_events { thread: thread, method: method }
    FramePop true can_generate_frame_pop_events { thread: thread, method: method }
    Exception true can_generate_exception_events {
        thread: thread, method: method, location: location, object: exception,
        catch_method: catch_method, catch_location: catch_location
    }
    ExceptionCatch true can_generate_exception_events {
        thread: thread, method: method, location: location, object: exception
    }
    FieldAccess true can_generate_field_access_events {
        thread: thread, method: method, location: location, class: field_class, object: object,
        field: field
    }
    FieldModification true can_generate_field_modification_events {
        thread: thread, method: method, location: location, class: field_class, object: object,
        field: field
    }
    MonitorWait true can_generate_monitor_events { thread: thread, object: object }
    MonitorWaited true can_generate_monitor_events { thread: thread, object: object }
    MonitorContendedEnter true can_generate_monitor_events { thread: thread, object: object }
    MonitorContendedEntered true can_generate_monitor_events { thread: thread, object: object }
    ThreadStart true { thread: thread }
    ThreadEnd true { thread: thread }
    VirtualThreadStart true can_support_virtual_threads { thread: thread }
    VirtualThreadEnd true can_support_virtual_threads { thread: thread }
    ClassFileLoadHook true { class: class_being_redefined, object: loader }
    ClassLoad true { thread: thread, class: class }
    ClassPrepare true { thread: thread, class: class }
    NativeMethodBind true can_generate_native_method_bind_events { thread: thread, method: method }
    VMObjectAlloc true can_generate_vm_object_alloc_events { thread: thread, object: object, class: class }
    SampledObjectAlloc true can_generate_sampled_object_alloc_events {
        thread: thread, object: object, class: class
    }
    CompiledMethodLoad true can_generate_compiled_method_load_events { method: method }
    // These may come on a thread that is not Java's, or while the JVM holds its locks.
    CompiledMethodUnload false can_generate_compiled_method_load_events {}
    DynamicCodeGenerated false {}
    GarbageCollectionStart false can_generate_garbage_collection_events {}
    GarbageCollectionFinish false can_generate_garbage_collection_events {}
    ObjectFree false can_generate_object_free_events {}
    ResourceExhausted false can_generate_resource_exhaustion_heap_events {}
}
