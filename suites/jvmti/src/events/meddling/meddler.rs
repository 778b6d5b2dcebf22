//! What a callback does.

use super::WORK;
use crate::support::definer::file_of;
use jvm_conform_case::agent::{HeapCallbacks, HeapQuery, HeapVisit, Jni, Primitive, Result};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::ClassFile;
use std::collections::BTreeSet;

/// More than there are events.
const SPACERS: usize = 600;

const NUMBER: i64 = 0x1234_5678_9abc;
const INSPECTING: [&str; 3] =
    ["can_access_local_variables", "can_get_owned_monitor_stack_depth_info", "can_tag_objects"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meddling {
    /// All of the program's objects move, and so does its class.
    Collection,
    /// The running methods become obsolete.
    Redefinition,
    /// The frames' locals, monitors and roots are read, which brings back what a compiler has removed.
    Inspection,
}

impl Parameter for Meddling {
    fn configure(self, setup: &mut Setup) {
        // With buffers, 11 does not sample each allocation.
        setup.add_flags_where("flag.UseTLAB", "-XX:-UseTLAB");
        match self {
            Self::Collection => {
                setup.require("gc.reclaims");
                setup.add_flags("-Xmx32m");
                setup.add_flags_where("flag.MarkSweepDeadRatio", "-XX:MarkSweepDeadRatio=0");
                setup.add_flags_where("vm.openj9", "-Xcompactgc");
            }
            Self::Redefinition => setup.add_capability("can_redefine_classes"),
            Self::Inspection => INSPECTING.iter().for_each(|can| setup.add_capability(can)),
        }
    }
}

pub struct Meddler {
    meddling: Meddling,
    class: Class,
    file: ClassFile,
    /// They are older than the class, so all that matters slides down when one is dropped.
    spacers: Vec<Object>,
    probe: Object,
    /// What the running method was given, which differs each time.
    pub number: i64,
    pub misread: BTreeSet<String>,
    /// So many events pass before the meddling begins. With none, all do.
    pub to_pass: Option<u32>,
    /// The callbacks that have meddled, and those of them that had the effect.
    pub tries: u32,
    pub effects: u32,
}

fn address_of(bytes: &Object) -> Result<usize> {
    let env = Jni::current()?.pointer();
    // SAFETY: the environment is this thread's, the object is an array of bytes, and the region is empty.
    unsafe {
        let jni = &(**env).v1_6;
        let elements = (jni.GetPrimitiveArrayCritical)(env, bytes.raw(), std::ptr::null_mut());
        if !elements.is_null() {
            (jni.ReleasePrimitiveArrayCritical)(env, bytes.raw(), elements, 0);
        }
        Ok(elements.addr())
    }
}

impl Meddler {
    pub fn new(meddling: Meddling) -> Outcome<Self> {
        let file = file_of(WORK)?;
        let spacers = (0..SPACERS).map(|_| u8::new_array(&[0; 16])).collect::<Result<_>>()?;
        Ok(Self {
            meddling,
            file,
            spacers,
            class: Object::find_class(WORK)?,
            probe: u8::new_array(&[0])?,
            number: NUMBER,
            misread: BTreeSet::new(),
            to_pass: None,
            tries: 0,
            effects: 0,
        })
    }

    fn inspect(&mut self, env: Jvmti) -> Result<()> {
        for (depth, frame) in (0..).zip(env.get_stack_trace(None, 0, 4)?) {
            if env.get_method_declaring_class(frame.method)? != self.class {
                continue;
            }
            for local in env.get_local_variable_table(frame.method)? {
                let end = local.start_location + i64::from(local.length);
                if !(local.start_location..end).contains(&frame.location) {
                    continue;
                }
                let flaw = match local.signature.as_str() {
                    "J" => (env.get_local_long(None, depth, local.slot)? != self.number)
                        .then_some("wrong"),
                    _ => env.get_local_object(None, depth, local.slot)?.is_none().then_some("null"),
                };
                self.misread
                    .extend(flaw.map(|flaw| format!("the variable `{}` is {flaw}", local.name)));
            }
        }
        env.get_owned_monitor_stack_depth_info(None)?;
        env.follow_references(HeapQuery::only(HeapCallbacks::REFERENCE), None, |_| {
            HeapVisit::empty()
        })
    }

    pub fn meddle(&mut self, env: Jvmti) -> Result<()> {
        match &mut self.to_pass {
            Some(0) => self.tries += 1,
            left => {
                *left = left.map(|left| left - 1);
                return Ok(());
            }
        }
        match self.meddling {
            Meddling::Collection => {
                let before = address_of(&self.probe)?;
                self.spacers.pop();
                env.force_garbage_collection()?;
                self.effects += u32::from(address_of(&self.probe)? != before);
            }
            Meddling::Redefinition => {
                let version = self.file.replacing("<version>", &format!("<{}>", self.tries));
                env.redefine_classes(&[(&self.class, &version.to_bytes())])?;
                self.effects += 1;
            }
            Meddling::Inspection => {
                self.inspect(env)?;
                self.effects += 1;
            }
        }
        Ok(())
    }
}
