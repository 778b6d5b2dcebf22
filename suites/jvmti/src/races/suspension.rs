//! Suspending and resuming a thread, wherever it is.

use jvm_conform_case::agent::ThreadState;
use jvm_conform_case::prelude::*;
use jvm_conform_races::{Operation, Race, Transition};
use std::slice::from_ref;

#[derive(Clone, Copy)]
enum Way {
    Alone,
    InAList,
    WithAllVirtual,
}

impl Way {
    fn suspend(self, vm: &Vm, thread: &Thread) -> agent::Result<()> {
        match self {
            Self::Alone => vm.suspend_thread(thread),
            Self::InAList => {
                vm.suspend_thread_list(from_ref(thread))?[0].into_result("SuspendThreadList")
            }
            Self::WithAllVirtual => vm.suspend_all_virtual_threads(&caller_if_virtual(vm)?),
        }
    }

    fn resume(self, vm: &Vm, thread: &Thread) -> agent::Result<()> {
        match self {
            Self::Alone => vm.resume_thread(thread),
            Self::InAList => {
                vm.resume_thread_list(from_ref(thread))?[0].into_result("ResumeThreadList")
            }
            Self::WithAllVirtual => vm.resume_all_virtual_threads(&caller_if_virtual(vm)?),
        }
    }
}

fn caller_if_virtual(vm: &Vm) -> agent::Result<Vec<Thread>> {
    (vm.caller() == ThreadKind::Virtual).then(|| vm.get_current_thread()).into_iter().collect()
}

/// Few suspensions stop a virtual thread inside one of the JDK's own locks, so it gets more.
fn races() -> Vec<Race> {
    let lengthen = |race: Race| match race.transition {
        Transition::Mounting => Race::new(Operation::SUSPENSION.until(150), race.transition),
        _ => race,
    };
    Operation::SUSPENSION.races().into_iter().map(lengthen).collect()
}

/// A thread that was suspended, in whatever it was doing, stands still until it is resumed, and
/// then goes on.
#[jvm_test(
    capabilities = [can_suspend],
    assumes = [NoObsoleteMethods],
    each(race = races()),
    covers = [
        "SuspendThread", "ResumeThread", "SuspendThreadList", "ResumeThreadList",
        "SuspendAllVirtualThreads", "ResumeAllVirtualThreads",
    ],
)]
fn thread_stands_still_and_goes_on(vm: &Vm, race: Race) -> Outcome {
    race.run(vm, |round| {
        let ways = [Way::Alone, Way::InAList, Way::Alone, Way::WithAllVirtual];
        let way = round.in_turn(&ways[..if round.is_virtual() { 4 } else { 2 }]);
        if round.if_alive(way.suspend(vm, &round.thread))?.is_none() {
            return Ok(());
        }
        // One that was not alive yet is not among all virtual threads.
        if round.has_lived_throughout()? {
            round.standing_still(|| {
                let state = vm.get_thread_state(&round.thread)?;
                check!(state.contains(ThreadState::SUSPENDED), "its state is {state:?}");
                check_err!(vm.suspend_thread(&round.thread), THREAD_SUSPENDED, "a second call");
                Ok(round.linger()?)
            })?;
        }
        round.if_alive(way.resume(vm, &round.thread))?;
        let state = vm.get_thread_state(&round.thread)?;
        check!(!state.contains(ThreadState::SUSPENDED), "a resumed thread's state is {state:?}");
        Ok(())
    })
}
