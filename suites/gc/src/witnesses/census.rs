//! Each tool that counts objects counts the same.

use crate::out_of_memory::hprof::Dump;
use jvm_conform_case::agent::{HeapCallbacks, HeapDetail, HeapQuery, HeapVisit, ThreadState};
use jvm_conform_case::prelude::*;
use std::collections::BTreeSet;

const MEMBER: &str = "witnesses/Census$Member";
/// A hundred in a field, one on a stack and one behind a JNI reference.
const MEMBERS: usize = 102;
/// The values of `Member.place`, and how a dump's roots name the last two.
const ON_A_STACK: (u64, u64, &str) = (2, 0x03, "a Java frame");
const IN_JNI: (u64, u64, &str) = (3, 0x01, "a JNI global");

/// How many members a walk reaches, and how many of them from a root.
fn follow(vm: &Vm, class: &Class) -> Outcome<(usize, usize)> {
    let (mut count, mut rooted) = (0, BTreeSet::new());
    let query = HeapQuery { class: Some(class), ..HeapQuery::only(HeapCallbacks::REFERENCE) };
    vm.follow_references(query, None, |report| {
        if report.tag == 0 {
            count += 1;
            report.tag = count;
        }
        if matches!(report.detail, HeapDetail::Reference { kind, .. } if kind.is_root()) {
            rooted.insert(report.tag);
        }
        HeapVisit::OBJECTS
    })?;
    Ok((count as usize, rooted.len()))
}

/// The objects that a field, a thread's frame and a JNI reference hold are the ones that both heap
/// walks, the histogram and a heap dump count. The walk and the dump name the last two as roots.
#[jvm_test(
    requires = "vm.hotspot & (jdk == 8 | module.jdk.management) & gc.reclaims",
    guest = "witnesses.Census",
    flags = ["-XX:-DisableExplicitGC"],
    capabilities = [can_tag_objects],
    each(kind = [Platform, Virtual], tier = [Interpreted, C2]),
    covers = ["FollowReferences", "IterateThroughHeap", "GC.class_histogram", "HotSpotDiagnosticMXBean.dumpHeap"],
)]
fn all_count_the_same_objects(vm: &Vm, kind: ThreadKind, tier: Tier) -> Outcome {
    let (class, _kept): (_, Object) = (vm.nested("Member")?, vm.call("newMember", 3)?);
    (0..3).try_for_each(|_| vm.run("hold", false))?;
    let thread: Thread = vm.call("populate", kind == ThreadKind::Virtual)?;
    vm.wait_until("the thread rests", || {
        Ok(vm.get("isResting")? && vm.get_thread_state(&thread)?.contains(ThreadState::PARKED))
    })?;
    let mut findings = Findings::default();
    findings.rule("dump", || {
        vm.run("dump", "census.hprof")?;
        let bytes = std::fs::read("census.hprof")?;
        let dump = Dump::parse(&bytes)?;
        let members = dump.instances_of(MEMBER);
        check_eq!(members.len(), MEMBERS, "the dump's count under {tier:?}");
        Findings::of([ON_A_STACK, IN_JNI], |(place, tag, root)| {
            let is_it = |id: &&u64| dump.field(**id, "place").is_ok_and(|it| it == place);
            let is_root =
                members.iter().find(is_it).is_some_and(|id| dump.roots.contains(&(tag, *id)));
            check!(is_root, "the dump has no root for what {root} holds");
            Ok(())
        })
    });
    findings.rule("histogram", || {
        let histogram: String = vm.call("histogram", ())?;
        let row = histogram.lines().find(|row| row.ends_with(&MEMBER.replace('/', ".")));
        let count = row.and_then(|row| row.split_whitespace().nth(1)?.parse().ok());
        check_eq!(count, Some(MEMBERS), "the histogram's count");
        Ok(())
    });
    findings.rule("references", || {
        check_eq!(follow(vm, &class)?, (MEMBERS, 2), "the count of objects and of roots");
        Ok(())
    });
    findings.rule("iteration", || {
        let mut count = 0;
        let query = HeapQuery { class: Some(&class), ..HeapQuery::only(HeapCallbacks::OBJECT) };
        vm.iterate_through_heap(query, |report| {
            // The walk before has tagged what is reachable, and garbage may be reported too.
            count += usize::from(report.tag != 0);
            HeapVisit::OBJECTS
        })?;
        check_eq!(count, MEMBERS, "the count of reachable objects");
        Ok(())
    });
    findings.verdict()
}
