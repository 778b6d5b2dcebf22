//! Finds the instructions of a guest's method, so that no case depends on how javac lays them out.

use jvm_conform_case::agent::{Frame, MethodId, Result};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::{Bytecodes, Opcode};
use std::fmt;

/// A location in a method, which reads the same in each run: `inner@8`.
#[derive(Clone, PartialEq)]
pub struct Place {
    pub method: String,
    pub location: i64,
}

impl Place {
    pub fn new(env: Jvmti, method: MethodId, location: i64) -> Result<Self> {
        Ok(Self { method: env.get_method_name(method)?.name, location })
    }

    pub fn of(env: Jvmti, frame: Frame) -> Result<Self> {
        Self::new(env, frame.method, frame.location)
    }

    pub fn of_all(env: Jvmti, frames: &[Frame]) -> Result<Vec<Self>> {
        frames.iter().map(|frame| Self::of(env, *frame)).collect()
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.method, self.location)
    }
}

/// A method's instructions. Making one needs `can_get_bytecodes`.
pub struct Listing {
    pub method: MethodId,
    pub length: i64,
    /// Each instruction's opcode and place.
    pub instructions: Vec<(Opcode, Place)>,
}

impl Listing {
    /// The listing of a method of the guest.
    pub fn of(vm: &Vm, name: &str) -> Outcome<Self> {
        Self::of_method(vm, vm.method(name)?.id())
    }

    pub fn of_method(vm: &Vm, method: MethodId) -> Outcome<Self> {
        let (name, code) = (vm.get_method_name(method)?.name, vm.get_bytecodes(method)?);
        let instruction = |&[start, _]: &[u16; 2]| {
            let opcode = Opcode::from_byte(code[usize::from(start)]).expect("the code was parsed");
            (opcode, Place { method: name.clone(), location: start.into() })
        };
        let instructions =
            Bytecodes::parse(&code)?.offsets.array_windows().map(instruction).collect();
        Ok(Self { method, length: code.len() as i64, instructions })
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.instructions.iter().map(|(_, place)| place.clone())
    }

    pub fn all(&self, opcode: Opcode) -> impl Iterator<Item = Place> {
        let found = self.instructions.iter().filter(move |(other, _)| *other == opcode);
        found.map(|(_, place)| place.clone())
    }

    pub fn nth(&self, opcode: Opcode, index: usize) -> Outcome<Place> {
        let missing =
            || Failure::check(format!("the method has no {} number {index}", opcode.mnemonic()));
        self.all(opcode).nth(index).ok_or_else(missing)
    }

    pub fn first(&self, opcode: Opcode) -> Outcome<Place> {
        self.nth(opcode, 0)
    }

    /// Sets a breakpoint on the first instruction with this opcode.
    pub fn break_at(&self, vm: &Vm, opcode: Opcode) -> Outcome<Place> {
        let place = self.first(opcode)?;
        vm.set_breakpoint(self.method, place.location)?;
        Ok(place)
    }
}

/// The first instruction with this opcode in a method of the guest.
pub fn place_of(vm: &Vm, method: &str, opcode: Opcode) -> Outcome<Place> {
    Listing::of(vm, method)?.first(opcode)
}
