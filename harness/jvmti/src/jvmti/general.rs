//! Error names, verbose output and the format of locations.

use crate::{Code, Error, Jvmti, Result, output, sys};

/// A `jvmtiVerboseFlag`, or any other number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VerboseFlag(pub i32);

impl VerboseFlag {
    /// Verbose output that no other flag covers.
    pub const OTHER: Self = Self(0);
    /// What `-verbose:gc` prints.
    pub const GC: Self = Self(1);
    /// What `-verbose:class` prints.
    pub const CLASS: Self = Self(2);
    /// What `-verbose:jni` prints.
    pub const JNI: Self = Self(4);
}

/// What the numbers mean that a JVM uses as locations in methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocationFormat {
    /// Offsets into a method's bytecode.
    BytecodeIndex,
    /// Addresses of machine code.
    MachinePc,
    /// Something that is neither.
    Other,
}

impl Jvmti {
    /// `GetErrorName`: a name such as `JVMTI_ERROR_NULL_POINTER`.
    pub fn get_error_name(self, code: Code) -> Result<String> {
        // SAFETY: the JVM checks the number, and the result is a fresh string.
        unsafe { self.take_text(output(|name| self.raw.GetErrorName(code.0, name))?) }
    }

    /// `SetVerboseFlag`: switches one kind of verbose output on or off.
    pub fn set_verbose_flag(self, flag: VerboseFlag, value: bool) -> Result<()> {
        // SAFETY: the JVM checks the number.
        unsafe { self.raw.SetVerboseFlag(flag.0, value.into()) }
    }

    /// `GetJLocationFormat`: what this JVM's locations mean.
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
