//! Makes one call of a step, and checks its answer.

mod arguments;

use super::compare;
use super::occasion::Occasion;
use super::plan::Call;
use super::play::Stage;
use super::suspension::Suspension;
use super::topics::{COMPARE_EVENT, redirects};
use super::values::choice;
use crate::support::functions::Row;
use arguments::{Arguments, ignore};
use jvm_conform_case::agent::sys::{jobject, jvmtiEventCallbacks};
use jvm_conform_case::agent::{self, Capabilities, Jni, ThreadState};
use jvm_conform_case::prelude::*;
use std::collections::BTreeMap;
use std::sync::atomic::Ordering::SeqCst;

/// What one call has at hand.
pub struct Turn<'a> {
    pub stage: &'a Stage,
    pub call: &'a Call,
    pub occasion: &'a Occasion,
    /// The array of each role.
    pub roles: &'a BTreeMap<&'static str, Object>,
    pub jni: Jni,
    /// How many calls the step has made before.
    pub turn: u32,
}

impl Turn<'_> {
    pub fn take(&self) {
        if self.call.lot.is_some_and(|position| choice(self.turn, position, 2) == 0) {
            return;
        }
        let env = self.jni.pointer();
        // SAFETY: this is the current thread's environment, and no local reference of the frame
        // outlives it.
        unsafe {
            let jni = &(**env).v1_6;
            // A sent exception may be pending, with which hardly any JNI function may be called.
            if !(jni.ExceptionCheck)(env) && (jni.PushLocalFrame)(env, 64) == 0 {
                if let Some(arguments) = Arguments::choose(self) {
                    self.stage.note(Some("call around a step"), self.aim(arguments));
                }
                (jni.PopLocalFrame)(env, std::ptr::null_mut());
            }
        }
    }

    /// Suspends the call's thread if the step says so.
    fn aim(&self, arguments: Arguments) -> Outcome {
        let (vm, call) = (self.stage.vm, self.call);
        let word = call.thread_position().map_or(0, |position| arguments.words[position]);
        // SAFETY: the word is null or a reference.
        let thread = unsafe { Object::from_borrowed(word as jobject) }?;
        let (Some(suspension), Some(thread)) = (call.suspension, &thread) else {
            let is_current = thread.is_none() || thread == vm.get_current_thread().ok();
            return self.make(arguments, thread.as_ref(), is_current);
        };
        let Ok(_alone) = self.stage.suspending.try_lock() else { return Ok(()) };
        // SAFETY: no role has an actor, which is the current thread.
        let set = |suspends| unsafe { suspension.set(vm.raw, thread.raw(), suspends) };
        match set(true) {
            Err(error) if error.code() == Some(Code::THREAD_NOT_ALIVE) => return Ok(()),
            suspended => suspended?,
        }
        let made = self.make_while_suspended(arguments, thread, suspension);
        match set(false) {
            Err(error) if error.code() == Some(Code::THREAD_NOT_ALIVE) => made,
            resumed => made.and(Ok(resumed?)),
        }
    }

    fn make_while_suspended(
        &self,
        arguments: Arguments,
        thread: &Thread,
        how: Suspension,
    ) -> Outcome {
        let (stage, name) = (self.stage, self.call.step.name.as_str());
        let changes = || stage.changes.each_ref().map(|count| count.load(SeqCst));
        let earlier = changes();
        let before = stage.vm.get_thread_state(thread)?;
        if !before.contains(ThreadState::SUSPENDED) {
            let may_run =
                how == Suspension::SuspendAllVirtualThreads || !before.contains(ThreadState::ALIVE);
            check!(may_run, "after {how:?} the thread's state is {before:?}");
            return self.make(arguments, Some(thread), false);
        }
        self.make(arguments, Some(thread), true)?;
        let after = stage.vm.get_thread_state(thread)?;
        let is_alone =
            earlier[0] == earlier[1] && changes()[0] == earlier[0] + u32::from(interrupts(name));
        let is_interrupted = (after - before).contains(ThreadState::INTERRUPTED);
        // A carrier takes on the interrupt status of each virtual thread that it mounts.
        if is_alone
            && is_interrupted
            && name != "InterruptThread"
            && !stage.vm.is_carrier(thread)?
        {
            stage.note(
                Some(&format!("effect of {name}")),
                Err(Failure::check("the thread is interrupted")),
            );
        }
        Ok(())
    }

    fn make(&self, arguments: Arguments, thread: Option<&Thread>, stands_still: bool) -> Outcome {
        let (stage, name) = (self.stage, self.call.step.name.as_str());
        let count =
            |index: usize| _ = interrupts(name).then(|| stage.changes[index].fetch_add(1, SeqCst));
        count(0);
        let made = match self.call.row {
            None if name == COMPARE_EVENT => compare::event(stage, self.occasion),
            None if stands_still => compare::thread(stage, thread),
            Some(row) if self.call.needs_monitor() => {
                stage.vm.raw_monitor_enter(stage.monitor)?;
                self.invoke(row, *stage.vm, arguments);
                Ok(stage.vm.raw_monitor_exit(stage.monitor)?)
            }
            Some(row) if !redirects(name) => {
                self.in_environment(|env| _ = self.invoke(row, env, arguments))
            }
            Some(row) if stands_still => self.redirect(row, arguments, thread),
            _ => Ok(()),
        };
        count(1);
        made
    }

    /// A thread's stack is undefined from such a call until it has acted on it, so each waits until
    /// the thread of the one before has begun a new round.
    fn redirect(&self, row: &Row, arguments: Arguments, thread: Option<&Thread>) -> Outcome {
        let (stage, env) = (self.stage, self.jni.pointer());
        let Ok(_alone) = stage.redirecting.try_lock() else { return Ok(()) };
        let own = thread.cloned().map_or_else(|| stage.vm.get_current_thread(), Ok)?;
        // SAFETY: this is the current thread's environment, and the array has room for one thread.
        let (jni, pending) = (unsafe { &(**env).v1_6 }, stage.redirected.raw());
        // SAFETY: as above.
        if !unsafe { (jni.GetObjectArrayElement)(env, pending, 0) }.is_null()
            || !self.is_in_puppet(&arguments, thread)
        {
            return Ok(());
        }
        self.in_environment(|jvmti| {
            if self.invoke(row, jvmti, arguments) && !row.name.starts_with("SetLocal") {
                // SAFETY: as above.
                unsafe { (jni.SetObjectArrayElement)(env, pending, 0, own.raw()) };
            }
        })
    }

    /// Whether the frame that the call changes is one that bears it, or is not there at all.
    fn is_in_puppet(&self, arguments: &Arguments, thread: Option<&Thread>) -> bool {
        let vm = self.stage.vm;
        let number = |name| {
            let position = self.call.arguments.iter().position(|it| it.name == name);
            position.map_or(0, |position| arguments.words[position] as i32)
        };
        let Ok(frame) = vm.get_frame_location(thread, number("depth")) else {
            return number("depth") != 0;
        };
        vm.get_method_declaring_class(frame.method).is_ok_and(|class| class == self.stage.puppet)
            && (self.call.step.name != "SetLocalObject"
                || bears_an_object(&vm, frame, number("slot")).unwrap_or(false))
    }

    fn in_environment(&self, call: impl FnOnce(Jvmti)) -> Outcome {
        if !self.call.in_new_environment {
            call(*self.stage.vm);
            return Ok(());
        }
        let (env, held) = (Jvmti::new()?, self.stage.vm.get_capabilities()?);
        let lacking: Capabilities = held - env.get_potential_capabilities()?;
        env.add_capabilities(held - lacking)?;
        let table: jvmtiEventCallbacks = [ignore as *const _; _];
        // SAFETY: these callbacks do not use the environment, and the call frees all that it gets
        // from it.
        unsafe {
            env.raw.SetEventCallbacks(&table, size_of_val(&table) as i32)?;
            call(env);
            std::thread::yield_now();
            Ok(env.dispose_environment()?)
        }
    }

    /// Gives whether the call succeeded.
    fn invoke(&self, row: &Row, env: Jvmti, arguments: Arguments) -> bool {
        // SAFETY: each reference and id is valid, and each pointer has room for what the call writes.
        let answer = unsafe { (row.call)(env.raw, &arguments.words) };
        let is_possible = |code: Code| {
            row.errors.contains(&code)
                || code == Code::OUT_OF_MEMORY
                || code == Code::MUST_POSSESS_CAPABILITY && self.call.in_new_environment
        };
        let wrong = match &answer {
            Ok(()) => arguments
                .release(env)
                .err()
                .or(arguments.absurd.map(|it| format!("it accepted such a `{it}`"))),
            Err(error) => (!error.code().is_some_and(is_possible)).then(|| error.to_string()),
        };
        if let Some(wrong) = wrong {
            let text = format!("{wrong}, by {} with {}", self.call.by, arguments.describe());
            self.stage.note(Some(&format!("answer of {}", row.name)), Err(Failure::check(text)));
        }
        answer.is_ok()
    }
}

/// Without a table, the JVM cannot check the class of the value. A slot that the table leaves out
/// may hold the object of a `synchronized` block, and only HotSpot refuses to set such a slot.
fn bears_an_object(vm: &Vm, frame: agent::Frame, slot: i32) -> Outcome<bool> {
    let is_named = vm.get_local_variable_table(frame.method)?.iter().any(|it| {
        it.slot == slot && (0..it.length.into()).contains(&(frame.location - it.start_location))
    });
    Ok(is_named || !(0..vm.get_max_locals(frame.method)?).contains(&slot) || vm.is_hotspot()?)
}

/// Whether the function may interrupt a thread, rightly or not.
fn interrupts(function: &str) -> bool {
    ["InterruptThread", "StopThread"].contains(&function)
}
