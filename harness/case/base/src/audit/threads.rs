//! The rules for each platform thread. They hold within one snapshot, so the threads may run on.

use crate::agent::{Frame, StackInfo};
use crate::{Findings, Outcome, Vm, check};

const MOST_FRAMES: i32 = 256;

pub(super) fn audit(vm: Vm, findings: &mut Findings) -> Outcome {
    let stacks = vm.get_all_stack_traces(MOST_FRAMES)?;
    for (place, StackInfo { thread, state, frames }) in stacks.iter().enumerate() {
        let name = vm.get_thread_info(thread)?.name;
        findings.rule("list of threads", || {
            check!(stacks[..place].iter().all(|it| it.thread != *thread), "{name} is listed twice");
            Ok(())
        });
        findings.rule("thread state", || {
            check!(state.is_legal(), "{name} has {state:?}");
            Ok(())
        });
        findings.rule("frame", || frames.iter().try_for_each(|it| check_frame(vm, it, &name)));
    }
    Ok(())
}

fn check_frame(vm: Vm, &Frame { method, location }: &Frame, thread: &str) -> Outcome {
    let (first, last) =
        if vm.is_method_native(method)? { (-1, -1) } else { vm.get_method_location(method)? };
    check!(
        (first..=last).contains(&location),
        "{thread} is at {location} in {}, which goes from {first} to {last}",
        vm.get_method_name(method)?.name
    );
    Ok(())
}
