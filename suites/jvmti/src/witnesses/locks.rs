//! Each API that shows who waits for whom shows the same, and finds the same deadlocks.

use super::Frames;
use crate::redefinition::revised;
use crate::support::compiled::{Proof, prove_frame};
use crate::support::definer::file_of;
use jvm_conform_case::agent::{Result, ThreadState};
use jvm_conform_case::prelude::*;
use std::collections::BTreeSet;

const CALLS: &str = "witnesses/Knot$Calls";
/// The class behind a `ReentrantLock`.
const SYNC: &str = "NonfairSync";

#[derive(Clone, Copy)]
struct Role {
    name: &'static str,
    state: &'static str,
    awaited: &'static str,
    /// The thread that holds what is awaited.
    owner: &'static str,
    /// The first is a monitor.
    held: &'static [&'static str],
}

/// The second of each pair is of the case's kind of thread.
const ROLES: [Role; 8] = [
    Role { name: "left", state: "BLOCKED", awaited: "Beta", owner: "right", held: &["Alpha"] },
    Role { name: "right", state: "BLOCKED", awaited: "Alpha", owner: "left", held: &["Beta"] },
    Role { name: "parker", state: "WAITING", awaited: SYNC, owner: "locker", held: &["Gamma"] },
    Role {
        name: "locker",
        state: "BLOCKED",
        awaited: "Gamma",
        owner: "parker",
        held: &["Own", SYNC],
    },
    Role {
        name: "returner",
        state: "BLOCKED",
        awaited: "Epsilon",
        owner: "notifier",
        held: &["Delta"],
    },
    Role {
        name: "notifier",
        state: "BLOCKED",
        awaited: "Delta",
        owner: "returner",
        held: &["Epsilon"],
    },
    Role { name: "follower", state: "BLOCKED", awaited: "Zeta", owner: "waiter", held: &["Own"] },
    Role { name: "waiter", state: "WAITING", awaited: "Eta", owner: "", held: &["Zeta"] },
];

/// For each of the first pairs, what it is, and whether it has only monitors.
const CYCLES: [(&str, bool); 3] = [
    ("of two monitors", true),
    ("of a monitor and a lock", false),
    ("with a thread that returns from wait", true),
];

fn simple(class: &str) -> &str {
    class.rsplit('$').next().unwrap_or(class).trim_end_matches([';', ')'])
}

fn class_of(vm: &Vm, object: &Object) -> Result<String> {
    Ok(simple(&vm.get_class_signature(&object.class()?)?.signature).to_owned())
}

/// JVMTI knows only monitors, and no virtual thread as an owner.
fn check_by_jvmti(vm: &Vm, thread: &Thread, role: Role, names_owner: bool) -> Outcome {
    let Role { state, awaited, owner, held, .. } = role;
    let owned = vm.get_owned_monitor_info(thread)?;
    let owned = owned.iter().map(|it| class_of(vm, it)).collect::<Result<Vec<_>>>()?;
    check_eq!(owned, held[..1], "what is held");
    if state == "BLOCKED" {
        let Some(monitor) = vm.get_current_contended_monitor(thread)? else {
            fail!("no monitor is contended");
        };
        check_eq!(class_of(vm, &monitor)?, awaited, "what is awaited");
        if names_owner {
            let seen = vm.get_object_monitor_usage(&monitor)?.owner;
            let seen = seen.map(|it| vm.get_thread_info(&it)).transpose()?.map(|it| it.name);
            check_eq!(seen.as_deref(), Some(owner), "the owner");
        }
    }
    Ok(())
}

fn check_by_bean(vm: &Vm, thread: &Thread, role: Role, names_owner: bool) -> Outcome {
    let Role { state, awaited, owner, held, .. } = role;
    let words: Vec<String> = vm.call("byBean", thread)?;
    check_eq!(words[0], state, "the state");
    check_eq!(simple(&words[1]), awaited, "what is awaited");
    if names_owner {
        check_eq!(words[2], owner, "the owner");
    }
    check_eq!(Vec::from_iter(words[3..].iter().map(|it| simple(it))), held, "what is held");
    Ok(())
}

/// A dump need not name the object of a `wait`, and may show its monitor as locked.
fn check_in_dump(dump: &str, Role { name, awaited, held, .. }: Role) -> Outcome {
    let title = format!("\"{name}\" ");
    let Some(own) = dump.split("\n\n").find(|part| part.contains(&title)) else {
        fail!("the thread is missing");
    };
    let locks = |verbs: &[&str]| {
        let lines = own.lines().filter(|line| verbs.iter().any(|verb| line.contains(verb)));
        let classes = lines.filter(|line| line.contains('$')).map(simple);
        BTreeSet::from_iter(classes.filter_map(|class| class.split('@').next()))
    };
    let seen = locks(&["- waiting ", "- parking "]);
    if !seen.is_empty() || !own.contains("Object.wait") {
        check_eq!(Vec::from_iter(seen), [awaited], "what is awaited");
    }
    let owned = Vec::from_iter(locks(&["- locked "]).into_iter().filter(|it| *it != awaited));
    check_eq!(owned, held[..1], "what is held");
    Ok(())
}

/// `is_due` says by whether a cycle has only monitors if it is to be found.
fn check_cycles(found: &[String], is_due: impl Fn(bool) -> bool) -> Outcome {
    let mut findings = Findings::default();
    let members = Vec::from_iter(ROLES[..2 * CYCLES.len()].iter().map(|role| role.name));
    for (pair, (cycle, has_only_monitors)) in members.chunks(2).zip(CYCLES) {
        let count = found.iter().filter(|name| pair.contains(&name.as_str())).count();
        match (is_due(has_only_monitors), count) {
            (true, 2) | (false, 0) => {}
            (true, 0) => findings.add(format_args!("it misses the deadlock {cycle}")),
            _ => findings.add(format_args!("it lists {count} threads of the deadlock {cycle}")),
        }
    }
    for name in found.iter().filter(|name| !members.contains(&name.as_str())) {
        findings.add(format_args!("it lists {name}, which is in no deadlock"));
    }
    findings.verdict()
}

/// JVMTI, the thread bean and both thread dumps agree on what each thread holds and waits for, and
/// on who owns that. The bean finds each cycle of platform threads, also where one has been notified
/// and waits to get its monitor back, and no other thread.
#[jvm_test(
    requires = "jdk == 8 | module.jdk.management",
    assumes = [NoOtherTransformer],
    guest = "witnesses.Knot",
    capabilities = [can_get_owned_monitor_info, can_get_current_contended_monitor, can_get_monitor_info],
    each(kind = [Platform, Virtual], frames = [Interpreted, Compiled, J9Compiled, Obsolete]),
    covers = [
        "GetCurrentContendedMonitor", "GetObjectMonitorUsage", "GetOwnedMonitorInfo", "Thread.print",
        "ThreadMXBean.getThreadInfo", "ThreadMXBean.findDeadlockedThreads",
    ],
)]
fn all_see_who_waits_for_whom(vm: &Vm, kind: ThreadKind, frames: Frames) -> Outcome {
    let (calls, enter) = (vm.nested("Calls")?, format!("{CALLS}.enterBoth"));
    let own: Object = vm.get("OWN")?;
    frames
        .tier()
        .rehearse(vm, &[&enter], || Ok(calls.call_static("enterBoth", (&own, &own, ""))?))?;
    let is_virtual = |index: usize| kind == ThreadKind::Virtual && index % 2 == 1;
    let start = |(index, role): (usize, &Role)| vm.call("start", (role.name, is_virtual(index)));
    let threads: Vec<Thread> = ROLES.iter().enumerate().map(start).collect::<Result<_>>()?;
    vm.wait_until("each thread holds its first lock", || vm.call("allHavePassed", ()))?;
    for (thread, Role { name, state, .. }) in threads.iter().zip(ROLES) {
        let flag = match state {
            "BLOCKED" => ThreadState::BLOCKED_ON_MONITOR_ENTER,
            _ => ThreadState::WAITING,
        };
        vm.wait_until(&format!("{name} is {state}"), || {
            Ok(vm.get_thread_state(thread)?.contains(flag))
        })?;
    }
    match frames {
        Frames::Obsolete => {
            vm.redefine_classes(&[(&calls, &revised(&file_of(CALLS)?).to_bytes())])?
        }
        Frames::Compiled | Frames::J9Compiled => prove_frame(vm, &threads[0], &enter)?,
        Frames::Interpreted => {}
    }
    // The two dumps are HotSpot's.
    let (stand, is_hotspot) = (Object::find_class("witnesses/Stand")?, vm.is_hotspot()?);
    let printed =
        is_hotspot.then(|| stand.call_static::<String>("byThreadPrint", ())).transpose()?;
    let dumped = (vm.release() >= 25 && is_hotspot)
        .then(|| stand.call_static::<String>("byDumpThreads", ()));
    let (dumped, mut findings) = (dumped.transpose()?, Findings::default());
    let mut judge = |witness: &str, outcome: Outcome| {
        findings.check(|| outcome.map_err(|failure| failure.within(witness)));
    };
    for (index, (thread, role)) in threads.iter().zip(ROLES).enumerate() {
        let (name, names_owner) = (role.name, !is_virtual(index ^ 1));
        if !is_virtual(index) {
            judge(&format!("the bean on {name}"), check_by_bean(vm, thread, role, names_owner));
            if let Some(printed) = &printed {
                judge(&format!("Thread.print on {name}"), check_in_dump(printed, role));
            }
        }
        // It need not have virtual threads.
        let is_due = |dump: &&String| !is_virtual(index) || dump.contains(&format!("\"{name}\""));
        if let Some(dumped) = dumped.as_ref().filter(is_due) {
            judge(&format!("dumpThreads on {name}"), check_in_dump(dumped, role));
        }
        judge(&format!("JVMTI on {name}"), check_by_jvmti(vm, thread, role, names_owner));
    }
    for (method, takes_only_monitors) in
        [("findDeadlockedThreads", false), ("findMonitorDeadlockedThreads", true)]
    {
        let found: Vec<String> = vm.call("deadlocked", takes_only_monitors)?;
        let is_due = |has_only_monitors: bool| {
            kind == ThreadKind::Platform && (has_only_monitors || !takes_only_monitors)
        };
        judge(method, check_cycles(&found, is_due));
    }
    findings.verdict()
}
