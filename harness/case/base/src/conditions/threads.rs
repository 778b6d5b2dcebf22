//! Conditions that make threads virtual.

use super::activity_method;
use crate::Assumption::{
    NoOtherAgent, NoOtherJavaCode, NoOtherOutput, PlatformCaller, PlatformThreads, QuietHeap,
};
use crate::{Condition, Family, Outcome, Round, Setup, ThreadKind};

pub(super) const CONDITIONS: &[Condition] = &[
    Condition::setting(
        "virtual-caller",
        "The agent's calls, or the guest's main, come from a virtual thread",
        call_from_virtual,
    )
    .counted_as(Family::WhoRuns)
    .breaking(&[PlatformCaller, PlatformThreads])
    .unless(|setup| (setup.caller == ThreadKind::Virtual).then_some("it is a twin already")),
    Condition::setting(
        "virtual-subjects",
        "The case's subject threads are virtual, and unmount when they park",
        work_on_virtual,
    )
    .counted_as(Family::WhoRuns)
    .breaking(&[PlatformThreads])
    .unless(lacks_platform_subjects),
    Condition::setting(
        "pinned-subjects",
        "The case's subject threads are virtual, and stay mounted below a native frame",
        |setup| {
            setup.load_suite_agent();
            setup.switch_on("pinned-subjects");
            work_on_virtual(setup);
        },
    )
    .counted_as(Family::WhoRuns)
    .breaking(&[PlatformThreads])
    .unless(lacks_platform_subjects),
    Condition::activity(
        "other-virtual-threads",
        "Other virtual threads start, yield, park, contend and end",
        &[],
        |_| counted_round("runVirtualThreads"),
    )
    .configuring(allow_virtual_threads)
    // Each carrier takes an allocation buffer.
    .breaking(&[NoOtherAgent, NoOtherJavaCode, QuietHeap]),
    Condition::activity(
        "trace-pinned",
        "With jdk.tracePinnedThreads, another virtual thread parks while it is pinned",
        &[],
        |_| counted_round("parkPinned"),
    )
    .configuring(|setup| {
        allow_virtual_threads(setup);
        setup.require("jdk < 24");
        setup.add_flags("-Djdk.tracePinnedThreads=full");
    })
    .breaking(&[NoOtherAgent, NoOtherJavaCode, NoOtherOutput]),
];

fn counted_round(name: &str) -> Outcome<Round> {
    let round = activity_method(name)?;
    Ok(Box::new(move |_| Ok(round.call::<i32>(())?.unsigned_abs().into())))
}

fn lacks_platform_subjects(setup: &Setup) -> Option<&'static str> {
    match setup.subjects {
        ThreadKind::Virtual => Some("its subjects are virtual already"),
        _ if !setup.is_about_threads => Some("it has no subject threads that could be virtual"),
        ThreadKind::Platform => None,
    }
}

fn allow_virtual_threads(setup: &mut Setup) {
    setup.allow_virtual_threads();
    setup.add_flags(ThreadKind::ENOUGH_CARRIERS);
}

fn support_virtual_threads(setup: &mut Setup) {
    allow_virtual_threads(setup);
    if setup.suite_agent {
        setup.add_capability("can_support_virtual_threads");
    }
}

fn call_from_virtual(setup: &mut Setup) {
    support_virtual_threads(setup);
    setup.switch_on("virtual-caller");
    setup.caller = ThreadKind::Virtual;
}

fn work_on_virtual(setup: &mut Setup) {
    support_virtual_threads(setup);
    setup.switch_on("virtual-subjects");
    setup.subjects = ThreadKind::Virtual;
}

/// The same rule, with the case's own thread and its subjects virtual.
pub(crate) fn make_twin(setup: &mut Setup) {
    call_from_virtual(setup);
    work_on_virtual(setup);
}
