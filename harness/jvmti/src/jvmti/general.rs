//! Error names, verbose output and the format of locations.

use crate::{Code, Error, Jvmti, Result, output, sys};

/// A `jvmtiVerboseFlag`, or any other number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VerboseFlag(pub i32);

impl VerboseFlag {
    pub const OTHER: Self = Self(0);
    pub const GC: Self = Self(1);
    pub const CLASS: Self = Self(2);
    pub const JNI: Self = Self(4);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocationFormat {
    BytecodeIndex,
    MachinePc,
    Other,
}

impl Jvmti {
    pub fn get_error_name(self, code: Code) -> Result<String> {
        // SAFETY: the JVM checks the number, and the result is a fresh string.
        unsafe { self.take_text(output(|name| self.raw.GetErrorName(code.0, name))?) }
    }

    pub fn set_verbose_flag(self, flag: VerboseFlag, value: bool) -> Result<()> {
        // SAFETY: the JVM checks the number.
        unsafe { self.raw.SetVerboseFlag(flag.0, value.into()) }
    }

    pub fn get_jlocation_format(self) -> Result<LocationFormat> {
        // SAFETY: `output` provides the place for the result.
        match output(|format| unsafe { self.raw.GetJLocationFormat(format) })? {
            sys::JVMTI_JLOCATION_OTHER => Ok(LocationFormat::Other),
            sys::JVMTI_JLOCATION_JVMBCI => Ok(LocationFormat::BytecodeIndex),
            sys::JVMTI_JLOCATION_MACHINEPC => Ok(LocationFormat::MachinePc),
            other => Err(Error::Malformed(format!("the location format {other}"))),
        }
    }
}
