//! An operation that is done hundreds of times still works, and leaves nothing behind.

mod costs;
mod threads;
mod versions;

use crate::life_cycles::MORTAL;
use crate::support::definer::{Define, file_of};
use jvm_conform_case::agent::{Capabilities, HeapCallbacks, HeapQuery, HeapVisit, Primitive};
use jvm_conform_case::prelude::*;

const BATCH: i64 = 150;
/// For operations that take about a millisecond.
const SHORT_BATCH: i64 = 50;
/// The first batch fills caches and tables. A leak then grows in each of the others.
const BATCHES: usize = 4;

type Operation<'a> = (&'static str, Box<dyn Fn() -> Outcome + 'a>);

/// The bytes that the JVM has taken with `malloc`, but for scratch space and for monitors, which it
/// frees in its own time.
fn malloced(summary: &str) -> Outcome<i64> {
    let (mut total, mut counts) = (0, false);
    for line in summary.lines() {
        if let Some(title) = line.strip_prefix('-') {
            counts = !["Arena Chunk", "Compiler", "GC", "Object Monitors"]
                .iter()
                .any(|it| title.contains(it));
        } else if let Some((_, rest)) = line.split_once("(malloc=").filter(|_| counts) {
            total += rest.split("KB").next().unwrap_or_default().parse::<i64>()? * 1024;
        }
    }
    (total > 0).then_some(total).ok_or_else(|| Failure::harness("cannot read VM.native_memory"))
}

/// Each with the most that a repetition may add for good. HotSpot keeps the slot of each method id.
fn read_gauges(vm: &Vm) -> Outcome<[(&'static str, i64, i64); 5]> {
    let gauges = Object::find_class("repetition/Gauges")?;
    // The first finds what is dead, and the second what that held.
    (0..2).try_for_each(|_| vm.force_garbage_collection())?;
    Ok([
        ("the heap", 512, gauges.call_static("heap", ())?),
        ("metaspace", 256, gauges.call_static("metaspace", ())?),
        ("the code cache", 64, gauges.call_static("codeCache", ())?),
        ("native memory", 256, malloced(&gauges.call_static::<String>("nativeMemory", ())?)?),
        ("the number of threads", 0, vm.get_all_threads()?.len() as i64),
    ])
}

pub(crate) fn check_level(vm: &Vm, operations: Vec<Operation>) -> Outcome {
    check_level_in_batches(vm, BATCH, operations)
}

fn check_level_in_batches(vm: &Vm, length: i64, operations: Vec<Operation>) -> Outcome {
    Findings::of(operations, |(name, operation)| {
        let (mut readings, batch) = (Vec::new(), length * i64::from(vm.effort()));
        for _ in 0..BATCHES {
            (0..batch).try_for_each(|_| operation()).map_err(|failure| failure.within(name))?;
            readings.push(read_gauges(vm)?);
        }
        Findings::of(readings[0].into_iter().enumerate(), |(index, (gauge, most, _))| {
            let slopes = readings.windows(2).map(|it| (it[1][index].2 - it[0][index].2) / batch);
            let slope = slopes.min().unwrap_or_default();
            check!(slope <= most, "{name}: {gauge} grows, by {slope} each time");
            Ok(())
        })
    })
}

pub(crate) const TRACKED: [&str; 4] =
    ["-XX:NativeMemoryTracking=summary", "-XX:+UseSerialGC", "-Xint", "-Xmx64m"];

/// Environments, tags, monitors, traces, walks, threads and classes come and go without a trace in
/// the heap, in metaspace, in native memory or among the threads.
#[jvm_test(
    requires = "vm.hotspot & gc.serial & (jdk == 8 | module.jdk.management) & flag.NativeMemoryTracking",
    assumes = [NoOtherAgent, NoOtherJavaCode, Unset("ClassUnloading")],
    guest = "repetition.Gauges",
    flags = [TRACKED],
    capabilities = [can_tag_objects, can_get_bytecodes, can_get_constant_pool, can_get_line_numbers],
    covers = ["DisposeEnvironment", "DestroyRawMonitor", "Deallocate"],
)]
fn queries_leave_nothing_behind(vm: &Vm) -> Outcome {
    let (guest, touch) = (vm.guest()?, vm.method("touch")?.id());
    let (mortal, run_thread) = (file_of(MORTAL)?, vm.method("runThread")?);
    let stores = vm.at_checkpoints(|vm| Ok(vm.set_thread_local_storage(None, 1)?));
    let environment = || -> Outcome {
        let env = Jvmti::new()?;
        env.add_capabilities(Capabilities::named(["can_tag_objects"])?)?;
        env.set_tag(&guest, 1)?;
        env.set_thread_local_storage(None, 1)?;
        // SAFETY: there is no other copy.
        Ok(unsafe { env.dispose_environment() }?)
    };
    let queries = || -> Outcome {
        let monitor = vm.create_raw_monitor("passing")?;
        // SAFETY: nobody else knows it.
        unsafe { vm.destroy_raw_monitor(monitor) }?;
        vm.get_all_stack_traces(32)?;
        vm.get_thread_info(None)?;
        vm.get_constant_pool(&guest)?;
        vm.get_bytecodes(touch).and(vm.get_line_number_table(touch))?;
        let object = u8::new_array(&[0; 1024])?;
        vm.set_tag(&object, 2)?;
        let query = HeapQuery::only(HeapCallbacks::REFERENCE);
        Ok(vm.follow_references(query, &object, |_| HeapVisit::empty())?)
    };
    let class = || -> Outcome {
        let class = mortal.load()?;
        Ok(vm.get_class_methods(&class).and(vm.set_tag(&class, 3))?)
    };
    check_level(
        vm,
        vec![
            ("an environment", Box::new(environment)),
            ("queries", Box::new(queries)),
            ("a class", Box::new(class)),
            ("a thread", Box::new(|| Ok(run_thread.call::<()>(()).and_then(|()| stores.only())?))),
        ],
    )
}

/// A breakpoint, a watch and a frame's end report for the hundredth time as for the first, and
/// setting and clearing them leaves nothing behind.
#[jvm_test(
    requires = "vm.hotspot & gc.serial & (jdk == 8 | module.jdk.management) & flag.NativeMemoryTracking",
    assumes = [NoOtherAgent, NoOtherJavaCode],
    guest = "repetition.Gauges",
    flags = [TRACKED],
    capabilities = [can_generate_breakpoint_events, can_generate_field_modification_events, can_generate_frame_pop_events],
    covers = ["SetBreakpoint", "ClearBreakpoint", "SetFieldModificationWatch", "NotifyFramePop"],
)]
fn debugging_leaves_nothing_behind(vm: &Vm) -> Outcome {
    let (guest, touch) = (vm.guest()?, vm.method("touch")?);
    let field = guest.field_id("watched")?;
    let hits = vm.record(|env, _: Breakpoint| env.notify_frame_pop(None, 0).map(Some))?;
    let writes = vm.record(|_, _: FieldModification| Ok(Some(())))?;
    let pops = vm.record(|_, _: FramePop| Ok(Some(())))?;
    let stop = || -> Outcome {
        vm.set_breakpoint(touch.id(), 0).and(vm.set_field_modification_watch(&guest, field))?;
        touch.call::<()>(())?;
        vm.clear_breakpoint(touch.id(), 0).and(vm.clear_field_modification_watch(&guest, field))?;
        touch.call::<()>(())?;
        Ok(hits.only().and(writes.only()).and(pops.only())?)
    };
    check_level(vm, vec![("a stop", Box::new(stop))])
}

/// A redefinition that is refused, at whichever stage, leaves nothing behind. The class then has
/// its breakpoint and its code as before, and another thread can redefine it.
#[jvm_test(
    requires = "vm.hotspot & gc.serial & (jdk == 8 | module.jdk.management) & flag.NativeMemoryTracking",
    assumes = [NoOtherAgent, NoOtherJavaCode],
    guest = "repetition.Gauges",
    flags = [TRACKED],
    capabilities = [can_redefine_classes, can_generate_breakpoint_events],
    covers = ["RedefineClasses"],
)]
fn refusals_leave_nothing_behind(vm: &Vm) -> Outcome {
    let file = file_of(MORTAL)?;
    let (class, bytes) = (file.load()?, file.to_bytes());
    let version = || class.call_static::<Object>("work", 1)?.call::<String>("getMessage", ());
    let hits = vm.record(|_, _: Breakpoint| Ok(Some(())))?;
    vm.set_breakpoint(class.method("work")?.id(), 0)?;
    let flawed = [
        ("a cut file", bytes[..bytes.len() - 1].to_vec()),
        ("a removed field", file.with(|file| drop(file.fields.pop())).to_bytes()),
        ("unverifiable code", file.replacing("(Ljava/lang/String;)V", "(I)V").to_bytes()),
    ];
    let refusal = |(name, bytes): (_, Vec<u8>)| -> Operation {
        let class = class.clone();
        (
            name,
            Box::new(move || {
                check!(vm.redefine_classes(&[(&class, &bytes)]).is_err(), "it was accepted");
                Ok(())
            }),
        )
    };
    let mut findings = Findings::default();
    findings.check(|| check_level(vm, flawed.map(refusal).into()));
    findings.check(|| {
        check_eq!((version()?, hits.take().len()), ("<old>".to_owned(), 1), "result and stops");
        let revised = crate::redefinition::revised(&file).to_bytes();
        agent::on_attached_thread(|| vm.redefine_classes(&[(&class, &revised)]))?;
        check_eq!(version()?, crate::redefinition::NEW, "the result after a sound redefinition");
        Ok(())
    });
    findings.verdict()
}
