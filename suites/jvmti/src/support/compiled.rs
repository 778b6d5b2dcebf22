//! Proves that what a case is about runs as compiled code, since flags only ask for that.
//!
//! A proof reads the JVM's memory as a debugger would, or asks an extension of OpenJ9, so it
//! deoptimises nothing and needs no capability.
//! Its look-ups through JNI do run Java code on the calling thread.
//!
//! A method is named as `run` if it is the guest's, and else as `package/Class.run`. A JVM need not
//! compile, so a case without proof is skipped; a JVM that cannot be read gives an error.

mod code_cache;
mod openj9;
mod stack;
mod tables;

use code_cache::CodeCache;
use jvm_conform_case::agent::Capabilities;
use jvm_conform_case::prelude::*;

/// The code of `-Xcomp` is made anew for each class or branch that it had left out.
const MOST_REHEARSALS: usize = 30;

#[derive(Clone, Copy, PartialEq)]
enum Compiler {
    C1,
    /// C2, Graal or OpenJ9's JIT.
    Top,
}

/// A frame of a Java method, which stands for those inlined into it too.
struct Frame {
    method: String,
    /// None if it is interpreted, or is due to be.
    compiler: Option<Compiler>,
}

/// The frames, latest first.
fn frames_of(vm: &Vm, thread: &Thread) -> Outcome<Vec<Frame>> {
    if vm.is_hotspot()? { stack::frames_of(thread) } else { openj9::frames_of(vm, thread) }
}

/// The proofs for a case that has a tier. They ask nothing of an interpreted one.
pub trait Proof: Copy {
    fn is_top(self) -> bool;

    /// See [`prove_frames`].
    fn prove_frames(self, vm: &Vm, thread: &Thread, outermost: &str) -> Outcome {
        if self.is_top() { prove_frames(vm, thread, outermost) } else { Ok(()) }
    }

    /// See [`prove_frame`].
    fn prove_frame(self, vm: &Vm, thread: &Thread, method: &str) -> Outcome {
        if self.is_top() { prove_frame(vm, thread, method) } else { Ok(()) }
    }

    /// [`prove_frames`] for a thread that runs Java code, and is suspended just for the proof.
    fn prove_running_frames(self, vm: &Vm, thread: &Thread, outermost: &str) -> Outcome {
        if !self.is_top() {
            return Ok(());
        }
        match vm.add_capabilities(Capabilities::named(["can_suspend"])?) {
            Err(error) if error.code() == Some(Code::NOT_AVAILABLE) => {
                skip!("a running frame cannot be proved compiled without can_suspend")
            }
            added => added?,
        }
        vm.suspend_thread(thread)?;
        let proof = prove_frames(vm, thread, outermost);
        vm.resume_thread(thread)?;
        proof
    }

    /// See [`prove_code`].
    fn prove_code(self, vm: &Vm, methods: &[&str]) -> Outcome {
        if self.is_top() { prove_code(vm, methods) } else { Ok(()) }
    }

    /// See [`rehearse`]. An interpreted case rehearses once.
    fn rehearse(self, vm: &Vm, methods: &[&str], mut run: impl FnMut() -> Outcome) -> Outcome {
        if self.is_top() { rehearse(vm, methods, run) } else { run() }
    }
}

impl Proof for Tier {
    fn is_top(self) -> bool {
        Tier::is_top(self)
    }
}

fn full_name(vm: &Vm, method: &str) -> Outcome<String> {
    if method.contains('.') {
        return Ok(method.to_owned());
    }
    let signature = vm.get_class_signature(&vm.guest()?)?.signature;
    Ok(format!("{}.{method}", &signature[1..signature.len() - 1]))
}

/// The thread is in the top tier's code for `outermost`, which is not inlined, and so it is for each method
/// of that class, or of one nested in it, that was called from there. None of these frames is due
/// to be deoptimised.
///
/// The thread must be current, suspended or at rest, and a virtual one on its carrier.
pub fn prove_frames(vm: &Vm, thread: &Thread, outermost: &str) -> Outcome {
    let outermost = full_name(vm, outermost)?;
    let class = outermost.split(['.', '$']).next().unwrap_or_default();
    for frame in frames_of(vm, thread)? {
        if frame.method.split(['.', '$']).next() == Some(class)
            && frame.compiler != Some(Compiler::Top)
        {
            skip!("the frame of {} does not run the top tier's code", frame.method);
        }
        if frame.method == outermost {
            return Ok(());
        }
    }
    skip!("{outermost} has no compiled frame of its own")
}

/// Like [`prove_frames`], for the latest frame of one method, whatever that has called.
pub fn prove_frame(vm: &Vm, thread: &Thread, method: &str) -> Outcome {
    let method = full_name(vm, method)?;
    match frames_of(vm, thread)?.into_iter().find(|frame| frame.method == method) {
        Some(frame) if frame.compiler == Some(Compiler::Top) => Ok(()),
        _ => skip!("{method} has no frame that runs the top tier's code"),
    }
}

/// Whether a frame of this method runs C1's code. The thread is as for [`prove_frames`].
pub fn has_c1_frame(vm: &Vm, thread: &Thread, method: &str) -> Outcome<bool> {
    let (method, frames) = (full_name(vm, method)?, frames_of(vm, thread)?);
    Ok(frames.iter().any(|frame| frame.method == method && frame.compiler == Some(Compiler::C1)))
}

/// The compilation by the top tier, if any, to whose code the calls of each method lead.
pub fn code_of(vm: &Vm, methods: &[&str]) -> Outcome<Vec<Option<usize>>> {
    if !vm.is_hotspot()? {
        return methods.iter().map(|method| openj9::code_of(vm, &full_name(vm, method)?)).collect();
    }
    let installed = CodeCache::open()?.installed_by_top_tier()?;
    methods.iter().map(|method| Ok(installed.get(&full_name(vm, method)?).copied())).collect()
}

/// The next call of each method enters the top tier's code, unless its thread is bound to the interpreter.
pub fn prove_code(vm: &Vm, methods: &[&str]) -> Outcome {
    match code_of(vm, methods)?.iter().position(Option::is_none) {
        Some(index) => skip!("{} has no code from the top tier", methods[index]),
        None => Ok(()),
    }
}

/// Repeats `run`, which calls the methods, until their code from the top tier has lasted through a whole run.
///
/// Once `-Xcomp` has thrown a method's code away, a call from the interpreter does not bring it
/// back, but one through JNI does. So `run` should make such a call.
pub fn rehearse(vm: &Vm, methods: &[&str], mut run: impl FnMut() -> Outcome) -> Outcome {
    let mut before = code_of(vm, methods)?;
    for _ in 0..MOST_REHEARSALS {
        run()?;
        let after = code_of(vm, methods)?;
        if after == before && !after.contains(&None) {
            return Ok(());
        }
        before = after;
    }
    skip!("no code from the top tier lasts through the calls of `{}`", methods.join("` and `"))
}
