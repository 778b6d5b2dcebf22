//! Objects that escape analysis has taken out of the heap.

use crate::support::compiled::prove_frame;
use jvm_conform_case::agent::{
    HeapCallbacks, HeapObjectFilter, HeapQuery, HeapReport, HeapVisit, IterationControl,
    LegacyHeapCallbacks, LegacyHeapReport,
};
use jvm_conform_case::prelude::*;

const BOX_CLASS: i64 = 1;
const FOUND: i64 = 2;

/// Has the top tier compile the guest's methods after a short warm-up, and inline neither `methods` nor the
/// JDK's. Unlike the code of `-Xcomp`, such code has no path that it has not met, and stays in use.
pub fn compiled_after_warm_up(guest: &str, methods: &str) -> Vec<String> {
    let fixed = ["-Xbatch", "-XX:-TieredCompilation", "-XX:CompileThreshold=1000"];
    let commands = [
        "quiet".to_owned(),
        format!("compileonly,{guest}*.*"),
        // Else 8 does not inline the constructor of `Object`, and each object escapes into it.
        "compileonly,java/lang/Object.*".to_owned(),
        format!("dontinline,{guest}.{methods}"),
        "dontinline,java/util/*.*".to_owned(),
    ];
    let commands = commands.map(|command| format!("-XX:CompileCommand={command}"));
    fixed.map(String::from).into_iter().chain(commands).collect()
}

/// The functions that are to report every live object.
#[derive(Clone, Copy, Debug)]
enum Search {
    FollowReferences,
    IterateThroughHeap,
    IterateOverReachableObjects,
    IterateOverHeap,
    IterateOverInstancesOfClass,
}

impl Parameter for Search {
    fn configure(self, setup: &mut Setup) {
        setup.covers.push(self.label());
    }
}

impl Search {
    fn tag_boxes(self, vm: &Vm) -> Outcome {
        let marked = |class_tag, tag| if class_tag == BOX_CLASS { FOUND } else { tag };
        let visit = |report: &mut HeapReport| {
            report.tag = marked(report.class_tag, report.tag);
            HeapVisit::OBJECTS
        };
        let legacy = |report: &mut LegacyHeapReport| {
            report.tag = marked(report.class_tag, report.tag);
            IterationControl::Continue
        };
        let query = HeapQuery::only(HeapCallbacks::OBJECT | HeapCallbacks::REFERENCE);
        let either = HeapObjectFilter::EITHER;
        Ok(match self {
            Self::FollowReferences => vm.follow_references(query, None, visit),
            Self::IterateThroughHeap => vm.iterate_through_heap(query, visit),
            Self::IterateOverReachableObjects => {
                vm.iterate_over_reachable_objects(LegacyHeapCallbacks::all(), legacy)
            }
            Self::IterateOverHeap => vm.iterate_over_heap(either, legacy),
            Self::IterateOverInstancesOfClass => {
                vm.iterate_over_instances_of_class(&vm.nested("Box")?, either, legacy)
            }
        }?)
    }
}

/// A walk finds, and can tag, an object that lives only in a compiled frame, in the
/// current thread and in another.
#[jvm_test(
    requires = Tier::ANY_TOP,
    guest = "heap_references.Boxes",
    flags = [compiled_after_warm_up("heap_references/Boxes", "*")],
    capabilities = [can_tag_objects],
    each(
        search = [
            FollowReferences,
            IterateThroughHeap,
            IterateOverReachableObjects,
            IterateOverHeap,
            IterateOverInstancesOfClass,
        ],
    ),
)]
fn object_that_does_not_escape_is_found(vm: &Vm, search: Search) -> Outcome {
    vm.set_tag(&vm.nested("Box")?, BOX_CLASS)?;
    vm.run("warmUp", ())?;
    let contents = move |vm: &Vm| {
        for thread in [vm.get_current_thread()?, vm.get("otherThread")?] {
            prove_frame(vm, &thread, "hold")?;
        }
        search.tag_boxes(vm)?;
        let boxes = vm.get_objects_with_tags(&[FOUND])?;
        boxes.iter().map(|(found, _)| Ok(found.get("content")?)).collect::<Outcome<Vec<i32>>>()
    };
    let found = vm.at_checkpoints(move |vm| Ok(contents(vm)));
    vm.run("holdBoth", (41, 42))?;
    let mut contents = found.only()??;
    contents.retain(|content| *content != 0);
    contents.sort();
    check_eq!(contents, [41, 42], "the content of the live boxes in compiled frames");
    Ok(())
}
