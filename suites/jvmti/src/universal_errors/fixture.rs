//! Valid values for all kinds of argument, so that a call has just the fault that it is meant to.

use crate::support::functions::Row;
use crate::support::functions::{Argument, Substitute};
use jvm_conform_case::agent::output;
use jvm_conform_case::agent::sys::jvmtiClassDefinition;
use jvm_conform_case::prelude::*;
use std::ffi::CStr;

/// A package of the guests, the name of a raw monitor, and the key of a property.
const TEXT: &CStr = c"universal_errors";

/// The default has null for all that only a running JVM can provide.
#[derive(Default)]
pub struct Fixture {
    pub method: usize,
    field: usize,
    monitor: usize,
    extension_event: usize,
    jni_table: Vec<usize>,
    class_bytes: Vec<u8>,
    objects: Option<Objects>,
}

struct Objects {
    current: Thread,
    others: [Thread; 2],
    unstarted: Thread,
    group: Object,
    class: Class,
    spare_class: Class,
    loader: Object,
    module: Option<Object>,
    throwable: Object,
    string: Object,
}

/// The memory that the arguments of one call point to.
#[derive(Default)]
struct Buffers {
    words: Vec<Vec<usize>>,
    definition: Option<jvmtiClassDefinition>,
}

impl Buffers {
    fn hold(&mut self, words: &[usize]) -> usize {
        let mut buffer = words.to_vec();
        let address = buffer.as_mut_ptr() as usize;
        self.words.push(buffer);
        address
    }
}

fn word(object: &Object) -> usize {
    object.raw() as usize
}

impl Fixture {
    pub fn new(vm: &Vm) -> Outcome<Self> {
        let class = vm.guest()?;
        // SAFETY: the name is a C string, and `output` provides the place for the result.
        let monitor = output(|id| unsafe { vm.raw.CreateRawMonitor(TEXT.as_ptr(), id) })?;
        let objects = Objects {
            current: vm.get("CURRENT")?,
            others: [vm.call("idleThread", ())?, vm.call("idleThread", ())?],
            unstarted: vm.get("UNSTARTED")?,
            group: vm.get("GROUP")?,
            spare_class: vm.call("unloadableClass", ())?,
            loader: vm.get("LOADER")?,
            module: (vm.release() >= 9).then(|| class.call("getModule", ())).transpose()?,
            throwable: vm.get("THROWABLE")?,
            string: Object::new_string("a string")?,
            class: class.clone(),
        };
        Ok(Self {
            method: vm.method("hold")?.id().raw() as usize,
            field: class.field_id("field")?.raw() as usize,
            monitor: monitor as usize,
            extension_event: vm.get_extension_events()?.first().map_or(0, |e| e.index as usize),
            jni_table: vm.jni_function_table_in_use()?,
            class_bytes: vm.call("spareBytes", ())?,
            objects: Some(objects),
        })
    }

    /// The threads that functions may stop, and the object that they may tag.
    pub fn targets(&self) -> Outcome<(&[Thread; 2], &Object)> {
        let objects = self.objects.as_ref().ok_or_else(|| Failure::harness("no JVM runs yet"))?;
        Ok((&objects.others, &objects.throwable))
    }

    /// Calls the function. Where `substitute` gives one for an argument's index, that is passed.
    /// What a successful call returns is leaked.
    pub fn call(
        &self,
        env: Jvmti,
        row: &Row,
        substitute: impl Fn(usize) -> Option<Substitute>,
    ) -> agent::Result<()> {
        let mut buffers = Buffers::default();
        let words: Vec<usize> = (row.arguments.iter().enumerate())
            .map(|(index, &argument)| match substitute(index) {
                Some(Substitute::Null) => 0,
                other => self.word(argument, other, &mut buffers),
            })
            .collect();
        // SAFETY: each word is valid for its kind, or a value for which an error code is specified
        // and which the caller passes at its own risk.
        unsafe { (row.call)(env.raw, &words) }
    }

    fn word(
        &self,
        argument: Argument,
        substitute: Option<Substitute>,
        buffers: &mut Buffers,
    ) -> usize {
        use Argument::*;
        match argument {
            Int(number) => number as usize,
            Out | OutOrNull | Zeroes | ZeroesOrNull | Opaque => buffers.hold(&[0; 64]),
            Text | TextOrNull => TEXT.as_ptr() as usize,
            Texts => buffers.hold(&[TEXT.as_ptr() as usize]),
            Tags => buffers.hold(&[1, 1]),
            Callback | CallbackOrNull => 1,
            Memory => 0,
            JniTable if self.jni_table.is_empty() => 0,
            JniTable => self.jni_table.as_ptr() as usize,
            ExtensionEvent => self.extension_event,
            Method => self.method,
            Field => self.field,
            Monitor => self.monitor,
            _ => self.reference(argument, substitute, buffers).unwrap_or(0),
        }
    }

    fn reference(
        &self,
        kind: Argument,
        substitute: Option<Substitute>,
        buffers: &mut Buffers,
    ) -> Option<usize> {
        use Argument::*;
        let objects = self.objects.as_ref()?;
        let pick = |valid| match substitute {
            None => word(valid),
            Some(Substitute::AString) => word(&objects.string),
            Some(Substitute::Null | Substitute::NullElement) => 0,
        };
        Some(match kind {
            ThreadOrNull => pick(&objects.current),
            OtherThread | OtherThreadOrNull => pick(&objects.others[0]),
            UnstartedThread => pick(&objects.unstarted),
            Threads | ThreadRequests => {
                buffers.hold(&[word(&objects.others[0]), pick(&objects.others[1])])
            }
            Group => pick(&objects.group),
            Class | ClassOrNull | Service => pick(&objects.class),
            Classes => buffers.hold(&[word(&objects.spare_class), pick(&objects.class)]),
            Definition => std::ptr::from_ref(buffers.definition.insert(jvmtiClassDefinition {
                klass: pick(&objects.spare_class) as _,
                class_byte_count: self.class_bytes.len() as i32,
                class_bytes: self.class_bytes.as_ptr(),
            })) as usize,
            Module => pick(objects.module.as_ref()?),
            Throwable | Object | ObjectOrNull => word(&objects.throwable),
            LoaderOrNull => word(&objects.loader),
            other => unreachable!("{other:?} is no reference"),
        })
    }
}
