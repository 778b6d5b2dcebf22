//! The timers for elapsed time and for CPU time, and the number of processors.
//!
//! No check has a tolerance: a reading is held between two readings of another clock.

use crate::support::actor::{Actor, Pose, current_thread, linger, on_new_thread};
use jvm_conform_case::agent::{TimerInfo, TimerKind};
use jvm_conform_case::prelude::*;
use std::time::Instant;

fn timer_infos(vm: &Vm) -> Outcome<[TimerInfo; 3]> {
    Ok([
        vm.get_timer_info()?,
        vm.get_current_thread_cpu_timer_info()?,
        vm.get_thread_cpu_timer_info()?,
    ])
}

/// Each timer is of its kind, describes itself alike on every thread, and keeps what it says:
/// it stays within its maximum, and neither goes back nor outruns real time unless it may skip.
#[jvm_test(
    capabilities = [can_get_current_thread_cpu_time, can_get_thread_cpu_time],
    covers = [
        "GetTimerInfo", "GetCurrentThreadCpuTimerInfo", "GetThreadCpuTimerInfo", "GetTime",
        "GetCurrentThreadCpuTime", "GetThreadCpuTime",
    ],
)]
fn timers_keep_their_description(vm: &Vm) -> Outcome {
    let infos = timer_infos(vm)?;
    check_eq!(
        on_new_thread(vm, ThreadKind::Platform, timer_infos)?,
        infos,
        "another thread's view"
    );
    check_eq!(infos.map(|info| info.kind == TimerKind::Elapsed), [true, false, false]);
    let timers: [fn(Jvmti) -> agent::Result<u64>; 3] =
        [Jvmti::get_time, Jvmti::get_current_thread_cpu_time, |env| env.get_thread_cpu_time(None)];
    for (info, timer) in infos.into_iter().zip(timers) {
        let start = Instant::now();
        let first = timer(**vm)?;
        let mut latest = first;
        while latest.abs_diff(first) < 2_000_000 {
            check!(start.elapsed().as_secs() < 20, "the timer with {info:?} stands still");
            let earlier = std::mem::replace(&mut latest, timer(**vm)?);
            check_within!(latest, ..=info.max_value, "the time");
            check!(
                info.may_skip_backward || latest >= earlier,
                "the timer with {info:?} went back"
            );
        }
        // One step of a coarse timer may have been due just after the first reading.
        linger();
        let outran = u128::from(latest.saturating_sub(first)) > start.elapsed().as_nanos();
        check!(info.may_skip_forward || !outran, "the timer with {info:?} outran real time");
    }
    Ok(())
}

/// HotSpot reads Linux's monotonic clock and its clocks of all CPU time of a thread, which nobody
/// can set and which fill 64 bits, and says so.
#[jvm_test(
    requires = "vm.hotspot & os.linux",
    capabilities = [can_get_current_thread_cpu_time, can_get_thread_cpu_time],
    covers = ["GetTimerInfo", "GetCurrentThreadCpuTimerInfo", "GetThreadCpuTimerInfo"],
)]
fn linux_clocks_do_not_skip(vm: &Vm) -> Outcome {
    let expected = [TimerKind::Elapsed, TimerKind::TotalCpu, TimerKind::TotalCpu].map(|kind| {
        TimerInfo { max_value: u64::MAX, may_skip_forward: false, may_skip_backward: false, kind }
    });
    check_eq!(timer_infos(vm)?, expected);
    Ok(())
}

/// Time passes in nanoseconds, also while the thread sleeps, which costs it next to no CPU time.
#[jvm_test(
    capabilities = [can_get_current_thread_cpu_time],
    covers = ["GetTime", "GetCurrentThreadCpuTime"],
)]
fn sleeping_takes_time_but_no_cpu(vm: &Vm) -> Outcome {
    let (outer, before, inner) = (Instant::now(), vm.get_time()?, Instant::now());
    let cpu_before = vm.get_current_thread_cpu_time()?;
    (0..3).for_each(|_| linger());
    let cpu = u128::from(vm.get_current_thread_cpu_time()?.wrapping_sub(cpu_before));
    let (least, after, most) = (inner.elapsed(), vm.get_time()?, outer.elapsed());
    let passed = u128::from(after.wrapping_sub(before));
    check_within!(passed, least.as_nanos()..=most.as_nanos(), "the time that passed");
    check_within!(cpu, ..passed / 2, "the CPU time of sleeping");
    Ok(())
}

/// On HotSpot the timers are those that Java code reads, in all their bits, and each thread has
/// its own CPU time.
#[jvm_test(
    requires = "vm.hotspot",
    guest = "timers.Clocks",
    capabilities = [can_get_current_thread_cpu_time, can_get_thread_cpu_time],
    covers = ["GetTime", "GetCurrentThreadCpuTime", "GetThreadCpuTime"],
)]
fn timers_agree_with_java(vm: &Vm) -> Outcome {
    let nano_time = vm.method("nanoTime")?;
    let (before, time, after) = (nano_time.call(())?, vm.get_time()?, nano_time.call::<i64>(())?);
    check_within!(time.cast_signed(), before..=after, "the time");

    let cpu_time = |thread: &Thread| vm.call("cpuTime", thread).map(i64::cast_unsigned);
    let main = current_thread()?;
    let before = cpu_time(&main)?;
    let own = [
        vm.get_current_thread_cpu_time()?,
        vm.get_thread_cpu_time(None)?,
        vm.get_thread_cpu_time(&main)?,
    ];
    let after = cpu_time(&main)?;
    for time in own {
        check_within!(time, before..=after, "the current thread's CPU time");
    }

    // A resting thread's time stands still, so that both readings are exactly equal.
    let resting = Actor::posing(vm, ThreadKind::Platform, Pose::Park)?.thread;
    let mut readings = [0; 3];
    vm.wait_until("a parked thread uses no CPU time", || {
        readings = [cpu_time(&resting)?, vm.get_thread_cpu_time(&resting)?, cpu_time(&resting)?];
        Ok(readings[0] == readings[2])
    })?;
    check_eq!(readings[1], readings[0], "a parked thread's CPU time");
    Ok(())
}

/// The number of processors is the one that Java code gets.
#[jvm_test(guest = "timers.Clocks", covers = ["GetAvailableProcessors"])]
fn processors_agree_with_java(vm: &Vm) -> Outcome {
    check_eq!(vm.get_available_processors()?, vm.call::<i32>("processors", ())?);
    Ok(())
}

/// The number of processors is what the JVM may use, not what the machine has.
#[jvm_test(
    requires = "flag.ActiveProcessorCount",
    flags = ["-XX:ActiveProcessorCount=7"],
    covers = ["GetAvailableProcessors"],
)]
fn processors_follow_the_limit(vm: &Vm) -> Outcome {
    check_eq!(vm.get_available_processors()?, 7);
    Ok(())
}
