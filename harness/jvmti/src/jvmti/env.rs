//! Environments and phases.

use crate::events::table;
use crate::jni::java_vm;
use crate::sys::{self, RawEnv, jvmtiEnv};
use crate::{Error, Result, output};
use std::ptr::null_mut;
use std::sync::Mutex;

static CREATED: Mutex<Vec<Jvmti>> = Mutex::new(Vec::new());
const UNPOISONED: &str = "nothing panics under this lock";

/// A JVMTI environment. Each has its own capabilities, callbacks and tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jvmti {
    /// For calls that the safe methods rule out, such as passing a null pointer.
    pub raw: RawEnv,
}

/// The stage of the JVM's life, which decides the functions that an agent may call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// While `Agent_OnLoad` runs.
    OnLoad,
    /// After `Agent_OnLoad`, until the `VMStart` event.
    Primordial,
    /// From `VMStart` until `VMInit`.
    Start,
    /// From `VMInit` until `VMDeath` has been handled.
    Live,
    /// After `VMDeath`, or after a failed start.
    Dead,
}

impl Jvmti {
    /// A new environment, with no capabilities.
    pub fn new() -> Result<Self> {
        let oldest = Self::with_version(sys::JVMTI_VERSION_1_2)?;
        if oldest.raw.major == 1 {
            return Ok(oldest);
        }
        // A JVM may keep old behaviour for an environment that asks for an old version.
        let newest = Self::with_version(oldest.get_version_number()?)?;
        // SAFETY: the first environment is not used again.
        unsafe { oldest.dispose_environment() }?;
        Ok(newest)
    }

    /// A new environment of the given `JVMTI_VERSION`.
    pub fn with_version(version: i32) -> Result<Self> {
        if version & sys::JVMTI_VERSION_MASK_INTERFACE_TYPE != sys::JVMTI_VERSION_INTERFACE_JVMTI {
            return Err(Error::Usage(format!("{version:#x} is no version of JVMTI")));
        }
        let java_vm = java_vm()?;
        let mut pointer = null_mut();
        // SAFETY: the JVM is the one that loaded this library.
        let status = unsafe { ((**java_vm).v1_2.GetEnv)(java_vm, &mut pointer, version) };
        if status != jni_sys::JNI_OK {
            return Err(Error::Usage(format!("GetEnv returned {status} for version {version:#x}")));
        }
        // SAFETY: the JVM has just made it.
        let env = Self { raw: unsafe { RawEnv::from_pointer(pointer.cast::<jvmtiEnv>())? } };
        // A disposed environment may have had this address.
        table::forget(env);
        CREATED.lock().expect(UNPOISONED).push(env);
        Ok(env)
    }

    /// The environments that were created since the last call, and not disposed of.
    pub fn take_all() -> Vec<Self> {
        std::mem::take(&mut CREATED.lock().expect(UNPOISONED))
    }

    /// Drops its handlers and gives up its capabilities. Unlike disposal, that is sound while
    /// copies of it are about.
    pub fn retire(self) -> Result<()> {
        self.remove_event_callbacks()?;
        table::forget(self);
        self.relinquish_capabilities(self.get_capabilities()?)
    }

    /// `GetVersionNumber`: the interface type and the JVMTI version, packed into one number.
    pub fn get_version_number(self) -> Result<i32> {
        // SAFETY: `output` provides the place for the result.
        output(|version| unsafe { self.raw.GetVersionNumber(version) })
    }

    /// `GetPhase`: the stage that the JVM is in now.
    pub fn get_phase(self) -> Result<Phase> {
        // SAFETY: `output` provides the place for the result.
        match output(|phase| unsafe { self.raw.GetPhase(phase) })? {
            sys::JVMTI_PHASE_ONLOAD => Ok(Phase::OnLoad),
            sys::JVMTI_PHASE_PRIMORDIAL => Ok(Phase::Primordial),
            sys::JVMTI_PHASE_START => Ok(Phase::Start),
            sys::JVMTI_PHASE_LIVE => Ok(Phase::Live),
            sys::JVMTI_PHASE_DEAD => Ok(Phase::Dead),
            other => Err(Error::Malformed(format!("the phase {other}"))),
        }
    }

    /// # Safety
    ///
    /// No copy of the environment, and no memory that it allocated, is used or dropped again.
    pub unsafe fn dispose_environment(self) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.raw.DisposeEnvironment() }?;
        // Its handlers stay, so that an event that comes anyway is seen.
        CREATED.lock().expect(UNPOISONED).retain(|env| *env != self);
        Ok(())
    }

    /// `SetEnvironmentLocalStorage`: keeps a pointer-sized number with this environment.
    pub fn set_environment_local_storage(self, data: usize) -> Result<()> {
        // SAFETY: the JVM only stores the pointer.
        unsafe { self.raw.SetEnvironmentLocalStorage(std::ptr::without_provenance(data)) }
    }

    /// `GetEnvironmentLocalStorage`: the number that was stored, or 0 if none was.
    pub fn get_environment_local_storage(self) -> Result<usize> {
        // Null is a right answer here, so it cannot stand for an unwritten one.
        let mut data = std::ptr::dangling_mut();
        // SAFETY: `data` is the place for the result.
        unsafe { self.raw.GetEnvironmentLocalStorage(&mut data) }.map(|()| data.addr())
    }
}
