//! Each tool that counts objects counts the same.

use crate::compiled::require_code;
use crate::hprof::{Dump, JAVA_FRAME, JNI_GLOBAL};
use jvm_conform_case::agent::{HeapCallbacks, HeapDetail, HeapQuery, HeapVisit, ThreadState};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::replace_in_constants;
use std::collections::BTreeSet;

const REQUIRED: &str = "vm.hotspot & (jdk == 8 | module.jdk.management) & gc.reclaims";
const COVERED: [&str; 4] = [
    "FollowReferences",
    "IterateThroughHeap",
    "GC.class_histogram",
    "HotSpotDiagnosticMXBean.dumpHeap",
];

const MEMBER: &str = "witnesses/Census$Member";
/// A hundred in a field, one on a stack and one behind a JNI reference.
const MEMBERS: usize = 102;
/// The values of `Member.place`, and how a dump's roots name the last two.
const ON_A_STACK: (u64, u64, &str) = (2, JAVA_FRAME, "a Java frame");
const IN_JNI: (u64, u64, &str) = (3, JNI_GLOBAL, "a JNI global");

/// The bits of each field of `Census.Values`, which inherits the first two.
const VALUES: [(&str, u64); 8] = [
    ("octet", 0xfe),
    ("large", 0x0102_0304_0506_0708),
    ("truth", 1),
    ("letter", 0x20ac),
    ("small", 0xfffd),
    ("number", 0x8000_0001),
    ("single", 1.5f32.to_bits() as u64),
    ("precise", (-0.0f64).to_bits()),
];

fn check_dump(dump: &Dump) -> Outcome {
    let (members, mut findings) = (dump.instances_of(MEMBER), Findings::default());
    check_eq!(members.len(), MEMBERS, "the dump's count");
    for (place, tag, holder) in [ON_A_STACK, IN_JNI] {
        let is_it = |id: &&u64| dump.field(**id, "place").is_ok_and(|it| it == place);
        let member = members.iter().find(is_it).copied();
        match dump.roots.iter().find(|root| root.tag == tag && Some(root.object) == member) {
            None => findings.add(format_args!("the dump has no root for what {holder} holds")),
            Some(root) if tag == JAVA_FRAME => findings.check(|| {
                let calls = Vec::from_iter(dump.calls_around(root).into_iter().take(2));
                check_eq!(calls, ["hold", "run"], "the root's frame and its caller");
                Ok(())
            }),
            Some(_) => {}
        }
    }
    findings.check(|| {
        let [values] = dump.instances_of("witnesses/Census$Values")[..] else {
            fail!("the dump has not one object with values");
        };
        check_eq!(dump.field(dump.class_of(values), "only")?, values, "a static field");
        Findings::of(VALUES, |(name, bits)| {
            check_eq!(dump.field(values, name)?, bits, "the field {name}");
            Ok(())
        })
    });
    findings.check(|| dump.check_integrity());
    findings.verdict()
}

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
/// The dump has the right frame and the right values, and each id in it leads to a record.
#[jvm_test(
    requires = REQUIRED,
    guest = "witnesses.Census",
    flags = ["-XX:-DisableExplicitGC"],
    capabilities = [can_tag_objects, can_generate_compiled_method_load_events],
    each(kind = [Platform, Virtual], tier = [Interpreted, C2, Graal]),
    covers = [COVERED],
)]
fn all_count_the_same_objects(vm: &Vm, kind: ThreadKind, tier: Tier) -> Outcome {
    take_census(vm, kind, || require_code(vm, tier, "hold"))
}

/// So it is when the members' class and the resting frame's have been redefined.
#[jvm_test(
    requires = REQUIRED,
    assumes = [NoOtherTransformer],
    guest = "witnesses.Census",
    flags = ["-XX:-DisableExplicitGC"],
    capabilities = [can_tag_objects, can_redefine_classes],
    each(kind = [Platform, Virtual]),
    covers = [COVERED, "RedefineClasses"],
)]
fn all_count_the_same_after_a_redefinition(vm: &Vm, kind: ThreadKind) -> Outcome {
    take_census(vm, kind, || {
        for class in [vm.guest()?, vm.nested("Member")?, vm.nested("Values")?] {
            let bytes =
                replace_in_constants(&vm.call::<Vec<u8>>("fileOf", &class)?, "<old>", "<new>")?;
            vm.redefine_classes(&[(&class, &bytes)])?;
        }
        Ok(())
    })
}

fn take_census(vm: &Vm, kind: ThreadKind, meanwhile: impl FnOnce() -> Outcome) -> Outcome {
    let (class, kept): (_, Object) = (vm.nested("Member")?, vm.call("newMember", 3)?);
    vm.nested("Values")?;
    (0..3).try_for_each(|_| vm.run("hold", false))?;
    let thread: Thread = vm.call("populate", kind == ThreadKind::Virtual)?;
    vm.wait_until("the thread rests", || {
        Ok(vm.get("isResting")? && vm.get_thread_state(&thread)?.contains(ThreadState::PARKED))
    })?;
    meanwhile()?;
    let mut findings = Findings::default();
    findings.rule("dump", || {
        vm.run("dump", "census.hprof")?;
        let bytes = std::fs::read("census.hprof")?;
        check_dump(&Dump::parse(&bytes)?)
    });
    findings.rule("histogram", || {
        let histogram: String = vm.call("histogram", ())?;
        let row = histogram.lines().find(|row| row.ends_with(&MEMBER.replace('/', ".")));
        let column = |index| row.and_then(|row| row.split_whitespace().nth(index)?.parse().ok());
        check_eq!(column(1), Some(MEMBERS), "the histogram's count");
        let size = vm.get_object_size(&kept)? as usize;
        check_eq!(column(2), Some(MEMBERS * size), "the histogram's bytes");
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
