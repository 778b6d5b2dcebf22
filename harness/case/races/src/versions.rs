//! The versions of a class that a race redefines.

use jvm_conform_base::prelude::*;

/// `Steps.FIRST_VERSION`.
const FIRST_VERSION: i32 = 0x7e57_0000;

/// The versions of a class of the course, which differ in the number that its method returns.
pub struct Versions {
    /// The loaded class that [`Versions::install`] redefines.
    pub class: Class,
    bytes: Vec<u8>,
    place: usize,
}

impl Versions {
    /// For the class `Course$<nested>`, whose class file must hold the first version's number.
    pub fn of(vm: &Vm, nested: &str) -> Outcome<Self> {
        let file = format!("Course${nested}");
        let bytes: Vec<u8> = Object::find_class("races/Steps")?.call_static("file", &*file)?;
        let place = bytes.windows(4).position(|it| it == FIRST_VERSION.to_be_bytes());
        let place = place.ok_or_else(|| Failure::harness(format_args!("{file} has no version")))?;
        Ok(Self { class: vm.nested(nested)?, bytes, place })
    }

    /// Gives the number that this version returns, and its class file.
    pub fn nth(&self, index: u64) -> (i32, Vec<u8>) {
        let (version, mut bytes) = (FIRST_VERSION + 1 + index as i32, self.bytes.clone());
        bytes[self.place..][..4].copy_from_slice(&version.to_be_bytes());
        (version, bytes)
    }

    /// Redefines the class, and gives the number that it returns from now on.
    pub fn install(&self, vm: &Vm, index: u64) -> Outcome<i32> {
        let (version, bytes) = self.nth(index);
        Ok(vm.redefine_classes(&[(&self.class, &bytes)]).map(|()| version)?)
    }
}
