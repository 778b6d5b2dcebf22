//! Walks the machine's frames of a HotSpot thread, which look alike on x86-64 and AArch64.

use super::Frame;
use super::code_cache::CodeCache;
use super::tables::{Memory, WORD, layout, unreadable};
use jvm_conform_case::prelude::*;

// Slots around a frame pointer.
const RETURN_ADDRESS: isize = 1;
const CALLERS_STACK_POINTER: isize = -1;
const INTERPRETED_METHOD: isize = -3;
const CALL_WRAPPER: isize = if cfg!(target_arch = "aarch64") { -8 } else { -6 };

struct Registers {
    sp: usize,
    fp: usize,
    pc: usize,
}

fn slot(memory: &Memory, base: usize, index: isize) -> Outcome<usize> {
    memory.number(base.wrapping_add_signed(index * WORD as isize), WORD)
}

/// Where a thread left Java code, if it has been in any.
fn anchored(memory: &Memory, anchor: usize) -> Outcome<Option<Registers>> {
    let sp = memory.pointer(anchor, "JavaFrameAnchor::_last_Java_sp")?;
    let fp = memory.pointer(anchor, "JavaFrameAnchor::_last_Java_fp")?;
    Ok(match memory.pointer(anchor, "JavaFrameAnchor::_last_Java_pc")? {
        _ if sp == 0 => None,
        0 => Some(Registers { sp, fp, pc: slot(memory, sp, -1)? }),
        pc => Some(Registers { sp, fp, pc }),
    })
}

/// HotSpot's own structure for the thread, or for its carrier.
fn native_thread(thread: &Thread) -> Outcome<usize> {
    let address = match thread.get::<i64>("eetop")? {
        0 => thread.get::<Thread>("carrierThread").and_then(|carrier| carrier.get("eetop")),
        own => Ok(own),
    };
    address.map(|address| address as usize).map_err(|_| unreadable("a thread has no stack"))
}

/// The frames, latest first. Those that a virtual thread has left in the heap are missing.
pub(super) fn frames_of(thread: &Thread) -> Outcome<Vec<Frame>> {
    let (thread, code) = (native_thread(thread)?, CodeCache::open()?);
    let (memory, mut frames) = (&code.memory, Vec::new());
    let call_from_native_code = memory.pointer(0, "StubRoutines::_call_stub_return_address")?;
    let mut next = anchored(memory, thread + layout("JavaThread::_anchor")?)?;
    while let Some(Registers { sp, fp, pc }) = next {
        let blob = code.blob_at(pc)?;
        next = if pc == call_from_native_code {
            anchored(memory, slot(memory, fp, CALL_WRAPPER)? + layout("JavaCallWrapper::_anchor")?)?
        } else if code.is_named(blob, "Interpreter")? {
            let method = memory.method_name(slot(memory, fp, INTERPRETED_METHOD)?)?;
            frames.push(Frame { method, compiler: None });
            let sp = slot(memory, fp, CALLERS_STACK_POINTER)?;
            Some(Registers { sp, fp: slot(memory, fp, 0)?, pc: slot(memory, fp, RETURN_ADDRESS)? })
        } else {
            if let Some(method) = code.method_of(blob)? {
                // A frame that is due to be deoptimised returns to a stub behind the method's code.
                let stubs = blob + memory.field(blob, "nmethod::_stub_offset", 4)?;
                let compiler = code.compiler_of(blob)?.filter(|_| pc < stubs);
                frames.push(Frame { method: memory.method_name(method)?, compiler });
            }
            match memory.field(blob, "CodeBlob::_frame_size", 2)? {
                0 => None,
                words => {
                    let sp = sp + words * WORD;
                    Some(Registers { sp, fp: slot(memory, sp, -2)?, pc: slot(memory, sp, -1)? })
                }
            }
        };
    }
    Ok(frames)
}
