//! What OpenJ9's JIT has compiled.

use super::tables::{Memory, WORD, unreadable};
use super::{Compiler, Frame};
use jvm_conform_case::agent::MethodId;
use jvm_conform_case::agent::sys::{jmethodID, jvmtiEnv};
use jvm_conform_case::prelude::*;
use std::ffi::c_void;

const STACK_TRACE: &str = "com.ibm.GetStackTraceExtended";
/// Has that function tell the kind of each frame, and mark those that are inlined.
const WITH_KINDS: i32 = 4 | 8;
const COMPILED: i32 = 1;
const INLINED: i32 = 2;
const MOST_FRAMES: usize = 256;
/// The word of a `J9Method` that has the address of its code, or else an odd number.
const CODE_WORD: usize = 3;

/// `jvmtiFrameInfoExtended`
#[repr(C)]
#[derive(Clone, Copy, Default)]
struct ExtendedFrame {
    method: usize,
    _locations: [i64; 2],
    kind: i32,
    _native_frame: usize,
}

pub(super) fn frames_of(vm: &Vm, thread: &Thread) -> Outcome<Vec<Frame>> {
    let function = vm.get_extension_functions()?.into_iter().find(|it| it.id == STACK_TRACE);
    let function = function.ok_or_else(|| unreadable(format_args!("there is no {STACK_TRACE}")))?;
    let (mut frames, mut count) = ([ExtendedFrame::default(); MOST_FRAMES], 0_i32);
    // SAFETY: OpenJ9 documents these parameters, and the buffer has room for that many frames.
    let code = unsafe {
        let call: unsafe extern "C" fn(*mut jvmtiEnv, ...) -> i32 =
            std::mem::transmute(function.address as *const c_void);
        let (room, buffer) = (MOST_FRAMES as i32, frames.as_mut_ptr());
        call(vm.raw.pointer(), WITH_KINDS, thread.raw(), 0_i32, room, buffer, &raw mut count)
    };
    Code(code).into_result(STACK_TRACE)?;
    let own = frames[..count as usize].iter().filter(|frame| frame.kind != INLINED);
    own.map(|frame| {
        let method = MethodId::from_raw(frame.method as jmethodID);
        let class = vm.get_class_signature(&vm.get_method_declaring_class(method)?)?.signature;
        Ok(Frame {
            method: format!("{}.{}", &class[1..class.len() - 1], vm.get_method_name(method)?.name),
            compiler: (frame.kind == COMPILED).then_some(Compiler::Top),
        })
    })
    .collect()
}

/// The address of the code to which calls of `package/Class.method` lead.
pub(super) fn code_of(vm: &Vm, method: &str) -> Outcome<Option<usize>> {
    let (class, name) = method.split_once('.').unwrap_or_default();
    let (memory, signature) = (Memory::open()?, format!("L{class};"));
    // Unlike `FindClass`, this initialises nothing.
    for class in vm.get_loaded_classes()? {
        if vm.get_class_signature(&class)?.signature != signature {
            continue;
        }
        for id in vm.get_class_methods(&class).unwrap_or_default() {
            let structure = memory.number(id.raw() as usize, WORD)?;
            let code = memory.number(structure + CODE_WORD * WORD, WORD)?;
            if code % 2 == 0 && vm.get_method_name(id)?.name == name {
                return Ok(Some(code));
            }
        }
    }
    Ok(None)
}
