//! Switching on and off what makes a running thread report.

use jvm_conform_case::agent::{JavaMethod, MethodId};
use jvm_conform_case::prelude::*;
use jvm_conform_races::Transition::Redefinition;
use jvm_conform_races::{DEPTH, Operation, Race, Round};

/// The laps in which the subject passed `Marks.mark` and said so.
#[derive(Clone)]
struct Marks {
    mark: MethodId,
    begun: JavaMethod,
    laps: Recorder<i64>,
}

impl Marks {
    fn new(vm: &Vm) -> Outcome<Self> {
        let mark = vm.nested("Marks")?.method("mark")?.id();
        Ok(Self { mark, begun: vm.method("begun")?, laps: Recorder::new("marks") })
    }

    /// `source` gives the method of those events that come once per call.
    fn hear<E: Event>(&self, vm: &Vm, source: fn(&E) -> Option<MethodId>) -> Outcome<EventKind> {
        let marks = self.clone();
        vm.on(move |_, event: E| {
            if source(&event) == Some(marks.mark) {
                marks.laps.push(marks.begun.call(())?);
            }
            Ok(())
        })?;
        Ok(E::KIND)
    }

    /// Each lap that lay between switching on and off has one event, each that lay outside has
    /// none, and one that met a switch has either.
    fn check_window(
        &self,
        round: &Round,
        what: &str,
        switch: impl Fn(bool) -> agent::Result<()>,
    ) -> Outcome {
        let before = round.finished()?;
        switch(true)?;
        let first = round.begun()? + 1;
        round.await_lap(first)?;
        let last = round.finished()?;
        switch(false)?;
        let after = round.begun()?;
        round.await_lap(after)?;
        let laps = self.laps.take();
        check!(laps.is_sorted_by(|a, b| a < b), "{what} came twice in one lap");
        let is_stray = laps.iter().any(|lap| !(before + 1..=after).contains(lap));
        check!(!is_stray, "{what} came while it was off");
        let heard = laps.iter().filter(|lap| (first..=last).contains(lap)).count() as i64;
        let due = last - first + 1;
        check!(heard == due || round.is_dying(), "{what} was lost: {heard} of {due} laps had it");
        Ok(())
    }
}

/// For all threads, or in each other turn of `choices` for just a subject that lasts.
fn scope<'a>(round: &'a Round, choices: usize) -> (Option<&'a Thread>, &'static str) {
    match round.number / choices as u64 % 2 == 1 && round.has_lasting_subject() {
        true => (Some(&round.thread), "for one thread"),
        false => (None, "for all threads"),
    }
}

/// From when an event is enabled until it is disabled, none is lost or doubled, and else none comes.
#[jvm_test(
    capabilities = [
        can_generate_method_entry_events, can_generate_method_exit_events,
        can_generate_single_step_events, can_generate_exception_events,
    ],
    assumes = [NoObsoleteMethods],
    each(race = Operation::EVENTS.races()),
    covers = ["SetEventNotificationMode", "MethodEntry", "MethodExit", "SingleStep", "Exception", "ExceptionCatch"],
)]
fn none_is_lost_or_doubled(vm: &Vm, race: Race) -> Outcome {
    let (course, marks) = (race.start(vm)?, Marks::new(vm)?);
    let events = [
        marks.hear(vm, |event: &MethodEntry| Some(event.method))?,
        marks.hear(vm, |event: &Exception| Some(event.method))?,
        marks.hear(vm, |event: &SingleStep| Some(event.method).filter(|_| event.location == 0))?,
        marks.hear(vm, |event: &ExceptionCatch| Some(event.method))?,
        marks.hear(vm, |event: &MethodExit| Some(event.method))?,
    ];
    course.run(|round| {
        let (event, (thread, whom)) = (round.in_turn(&events), scope(round, events.len()));
        marks.check_window(round, &format!("{} {whom}", event.name), |on| {
            vm.set_event_notification_mode(on, event.number, thread)
        })
    })
}

/// From when a breakpoint or a watch is set until it is cleared, it reports each pass once.
#[jvm_test(
    capabilities = [
        can_generate_breakpoint_events, can_generate_field_access_events,
        can_generate_field_modification_events,
    ],
    each(race = Operation::BREAKPOINTS.races()),
    covers = ["SetBreakpoint", "ClearBreakpoint", "SetFieldAccessWatch", "SetFieldModificationWatch"],
)]
fn breakpoints_and_watches_report_each_pass(vm: &Vm, race: Race) -> Outcome {
    let (course, marks, class) = (race.start(vm)?, Marks::new(vm)?, vm.nested("Marks")?);
    let field = class.field_id("written")?;
    let events = [
        marks.hear(vm, |event: &Breakpoint| Some(event.method))?,
        marks.hear(vm, |event: &FieldAccess| Some(event.method))?,
        marks.hear(vm, |event: &FieldModification| Some(event.method))?,
    ];
    course.run(|round| {
        let (event, (thread, whom)) = (round.in_turn(&events), scope(round, events.len()));
        marks.check_window(round, &format!("{} {whom}", event.name), |on| {
            vm.set_event_notification_mode(on, event.number, thread)?;
            match (event, on) {
                (Breakpoint::KIND, true) => vm.set_breakpoint(marks.mark, 0),
                (Breakpoint::KIND, false) => vm.clear_breakpoint(marks.mark, 0),
                (FieldAccess::KIND, true) => vm.set_field_access_watch(&class, field),
                (FieldAccess::KIND, false) => vm.clear_field_access_watch(&class, field),
                (_, true) => vm.set_field_modification_watch(&class, field),
                (_, false) => vm.clear_field_modification_watch(&class, field),
            }
        })
    })
}

/// A breakpoint can be set in a class that another agent is redefining, which may clear it. Once
/// either has, it reports no more.
#[jvm_test(
    capabilities = [can_generate_breakpoint_events],
    each(race = Operation::BREAKPOINTS.against(&[Redefinition])),
    covers = ["SetBreakpoint", "ClearBreakpoint"],
)]
fn breakpoint_in_a_changing_class_goes(vm: &Vm, race: Race) -> Outcome {
    let methods = [vm.nested("Shifting")?.method("step")?.id(), vm.method("outer")?.id()];
    let hits = vm.record(|_, _: Breakpoint| Ok(Some(())))?;
    race.run(vm, |round| {
        for method in methods.repeat(5) {
            vm.set_breakpoint(method, 0)?;
            match vm.clear_breakpoint(method, 0) {
                Err(error) if error.code() == Some(Code::NOT_FOUND) => {}
                result => result?,
            }
        }
        round.await_lap(round.begun()? + 1)?;
        hits.take();
        round.await_lap(round.begun()? + 1)?;
        check!(hits.take().is_empty(), "a breakpoint that was cleared has reported");
        Ok(())
    })
}

/// A frame for which `NotifyFramePop` has succeeded reports its end once, wherever the thread was.
#[jvm_test(
    capabilities = [can_suspend, can_generate_frame_pop_events],
    assumes = [NoObsoleteMethods],
    each(race = Operation::BREAKPOINTS.races()),
    covers = ["NotifyFramePop", "FramePop"],
)]
fn frame_reports_its_end_once(vm: &Vm, race: Race) -> Outcome {
    let begun = vm.method("begun")?;
    let pops =
        vm.record(move |_, event: FramePop| Ok(Some((event.method, begun.call::<i64>(())?))))?;
    race.run(vm, |round| {
        // After a known defect, an earlier round's event may have come late.
        pops.take();
        let asked = round.while_suspended(|| {
            let frames = vm.get_stack_trace(&round.thread, 0, DEPTH)?;
            let method = round.in_turn(&["outer", "inner"]);
            let Some(depth) = round.path(&frames)?.depth_of(method) else { return Ok(None) };
            match vm.notify_frame_pop(&round.thread, depth) {
                // It may be on its way out.
                Err(error) if depth == 0 && error.code() == Some(Code::OPAQUE_FRAME) => Ok(None),
                result => Ok(result
                    .and(round.begun())
                    .map(|lap| Some((depth, frames[depth as usize].method, lap)))?),
            }
        })?;
        if let Some((depth, method, lap)) = asked.flatten() {
            round.await_lap(lap)?;
            let (heard, frame) = (pops.take(), if depth == 0 { "the top" } else { "a lower" });
            let is_excused = heard.is_empty() && round.is_dying();
            check!(
                heard.len() == 1 || is_excused,
                "{frame} frame's end came {} times",
                heard.len()
            );
            for (popped, popped_in) in heard {
                let name = vm.get_method_name(popped)?.name;
                check!(popped == method, "the end of {name} came for that of {frame} frame");
                check_eq!(popped_in, lap, "the lap in which {frame} frame's end came");
            }
        }
        Ok(())
    })
}
