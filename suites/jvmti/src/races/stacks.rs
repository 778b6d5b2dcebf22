//! Reading the stack and the locals of a thread that does not wait for it.

use jvm_conform_case::prelude::*;
use jvm_conform_races::{DEPTH, Operation, Race};
use std::slice::from_ref;

/// The slots of `Course.outer`. A `long` takes two.
const NUMBER: i32 = 0;
const GIFT: i32 = 2;
const TOKEN: i32 = 3;
/// The slot of the token in `Course.inner`.
const PASSED_TOKEN: i32 = 2;

/// Each trace of a running thread is a stack that it had at some moment.
#[jvm_test(
    assumes = [NoObsoleteMethods],
    each(race = Operation::STACKS.races()),
    covers = ["GetStackTrace", "GetThreadListStackTraces", "GetAllStackTraces"],
)]
fn trace_is_one_that_the_thread_had(vm: &Vm, race: Race) -> Outcome {
    let own = vm.get_current_thread()?;
    race.run(vm, |round| {
        let thread = &round.thread;
        let stacks = match round.number % 8 {
            0 if !round.is_virtual() => Some(vm.get_all_stack_traces(DEPTH)?),
            1 => Some(vm.get_thread_list_stack_traces(&[own.clone(), thread.clone()], DEPTH)?),
            2 | 3 if round.has_lasting_subject() => {
                Some(vm.get_thread_list_stack_traces(from_ref(thread), DEPTH)?)
            }
            _ => None,
        };
        let Some(mut stacks) = stacks else {
            let frames = round.if_alive(vm.get_stack_trace(thread, 0, DEPTH))?;
            return frames.map_or(Ok(()), |frames| round.path(&frames).map(drop));
        };
        stacks.retain(|stack| stack.thread == *thread);
        let least = usize::from(round.has_lived_throughout()?);
        check_within!(stacks.len(), least..=1, "the number of the subject's stacks");
        stacks.iter().try_for_each(|stack| round.path(&stack.frames).map(drop))
    })
}

/// Wherever a thread is suspended, its frames agree with each other and with its lap. An object
/// that is put into a local is there when the thread goes on.
#[jvm_test(
    capabilities = [can_suspend, can_access_local_variables],
    assumes = [NoObsoleteMethods],
    each(race = Operation::STACKS.until(40).races()),
    covers = ["GetFrameCount", "GetFrameLocation", "GetLocalLong", "GetLocalObject", "SetLocalObject"],
)]
fn locals_are_those_of_the_moment(vm: &Vm, race: Race) -> Outcome {
    let (new_token, number_of) = (vm.method("newToken")?, vm.method("numberOf")?);
    let received = vm.method("received")?;
    race.run(vm, |round| {
        let (thread, serial) = (&round.thread, round.number as i64 + 1);
        let gift: Object = new_token.call(serial)?;
        let given_in = round.while_suspended(|| {
            let frames = vm.get_stack_trace(thread, 0, DEPTH)?;
            check_eq!(vm.get_frame_count(thread)? as usize, frames.len());
            let (path, lap) = (round.path(&frames)?, round.begun()?);
            let Some((outer, inner)) = path.depth_of("outer").zip(path.depth_of("inner")) else {
                return Ok(None);
            };
            check_eq!(vm.get_frame_location(thread, outer)?, frames[outer as usize]);
            check_eq!(vm.get_local_long(thread, outer, NUMBER)?, lap, "the lap in a local");
            let token = vm.get_local_object(thread, outer, TOKEN)?;
            check!(token.is_some(), "the variable that holds the object is null");
            check_eq!(number_of.call::<i64>(token.clone())?, lap, "the token's number");
            // At depth 0 the callee may have returned.
            if inner > 0 {
                let is_same = vm.get_local_object(thread, inner, PASSED_TOKEN)? == token;
                check!(is_same, "two frames have different objects for one token");
            }
            match vm.set_local_object(thread, outer, GIFT, &gift) {
                Err(error) if round.is_virtual() && error.code() == Some(Code::OPAQUE_FRAME) => {
                    Ok(None)
                }
                result => Ok(result.map(|()| Some(lap))?),
            }
        })?;
        drop(gift);
        match given_in.flatten() {
            Some(lap) => round.await_lap(lap)?,
            None => return Ok(()),
        }
        check_eq!(received.call::<i64>(())?, serial, "the token that the subject found");
        Ok(())
    })
}
