//! Collects the events that executing a guest's methods causes, in one sequence.

use super::compiled::Proof;
use super::listing::Place;
use super::worker::{Worker, call_task};
use jvm_conform_case::agent::{FieldId, MethodId, Result};
use jvm_conform_case::prelude::*;

/// A field as an event names it.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub class: Class,
    pub object: Option<Object>,
}

impl Field {
    fn new(env: Jvmti, class: Class, object: Option<Object>, id: FieldId) -> Result<Self> {
        Ok(Self { name: env.get_field_name(&class, id)?.name, class, object })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Seen {
    Entry(String),
    /// With no value if the method threw.
    Exit(String, Option<Value>),
    /// With whether the method threw.
    Pop(String, bool),
    Step(Place),
    Break(Place),
    Read(Place, Field),
    Write(Place, Field, Value),
    /// With the place of the handler.
    Throw(Place, Object, Option<Place>),
    Catch(Place, Option<Object>),
}

impl Seen {
    pub fn entry(method: &str) -> Self {
        Self::Entry(method.to_owned())
    }

    pub fn exit(method: &str, value: impl Into<Option<Value>>) -> Self {
        Self::Exit(method.to_owned(), value.into())
    }
}

/// Receives the events of the guest's methods. It enables none by itself.
#[derive(Clone)]
pub struct Trace {
    vm: Vm,
    guest: Class,
    other_methods: Vec<MethodId>,
    seen: Recorder<(Thread, Seen)>,
}

impl Trace {
    pub fn new(vm: &Vm) -> Result<Self> {
        Self::including(vm, Vec::new())
    }

    /// Also takes the events of these methods of other classes.
    pub fn including(vm: &Vm, other_methods: Vec<MethodId>) -> Result<Self> {
        let seen = Recorder::new("the guest's events");
        let trace = Self { vm: *vm, guest: vm.guest()?, other_methods, seen };
        macro_rules! follow {
            ($($kind:ident($env:ident, $event:ident) => $seen:expr;)*) => {$({
                let trace = trace.clone();
                vm.on(move |$env, $event: $kind| {
                    if trace.follows($event.method)? {
                        trace.seen.push(($event.thread, $seen));
                    }
                    Ok(())
                })?;
            })*};
        }
        follow! {
            MethodEntry(env, e) => Seen::Entry(env.get_method_name(e.method)?.name);
            MethodExit(env, e) => Seen::Exit(env.get_method_name(e.method)?.name, e.return_value);
            FramePop(env, e) =>
                Seen::Pop(env.get_method_name(e.method)?.name, e.was_popped_by_exception);
            SingleStep(env, e) => Seen::Step(Place::new(env, e.method, e.location)?);
            Breakpoint(env, e) => Seen::Break(Place::new(env, e.method, e.location)?);
            FieldAccess(env, e) => Seen::Read(
                Place::new(env, e.method, e.location)?,
                Field::new(env, e.field_class, e.object, e.field)?,
            );
            FieldModification(env, e) => Seen::Write(
                Place::new(env, e.method, e.location)?,
                Field::new(env, e.field_class, e.object, e.field)?,
                e.new_value,
            );
            Exception(env, e) => Seen::Throw(
                Place::new(env, e.method, e.location)?,
                e.exception,
                e.catch_method.map(|method| Place::new(env, method, e.catch_location)).transpose()?,
            );
            ExceptionCatch(env, e) =>
                Seen::Catch(Place::new(env, e.method, e.location)?, e.exception);
        }
        Ok(trace)
    }

    fn follows(&self, method: MethodId) -> Result<bool> {
        Ok(self.other_methods.contains(&method)
            || self.vm.get_method_declaring_class(method)? == self.guest)
    }

    /// Enables or disables events, for one thread or for all.
    pub fn switch(&self, on: bool, events: &[EventKind], thread: Option<&Thread>) -> Result<()> {
        events.iter().try_for_each(|e| self.vm.set_event_notification_mode(on, e.number, thread))
    }

    /// A line for each event since the last check, all of which must have come on the thread.
    pub fn lines(&self, thread: &Thread) -> Outcome<String> {
        let line = |(origin, event): (Thread, Seen)| {
            check!(origin == *thread, "{event:?} names another thread");
            Ok(format!("{event:?}\n"))
        };
        self.seen.take().into_iter().map(line).collect()
    }

    /// Checks that these events, and no others, came on the thread since the last check.
    #[track_caller]
    pub fn expect(&self, thread: &Thread, expected: &[Seen], when: &str) -> Outcome {
        let seen = self.seen.take();
        for index in 0..seen.len().max(expected.len()) {
            match (seen.get(index), expected.get(index)) {
                (None, Some(due)) => fail!("{when}: event {index} is missing: {due:?}"),
                (Some((_, event)), None) => fail!("{when}: event {index} is too many: {event:?}"),
                (Some((origin, event)), Some(due)) => {
                    check_eq!(event, due, "{when}: event {index}");
                    check!(origin == thread, "{when}: {event:?} names another thread");
                }
                (None, None) => {}
            }
        }
        Ok(())
    }

    /// Checks that the guest's `TASK` causes the expected events while they are enabled for all
    /// threads or for its own, and none otherwise. Both `prepare` and each enabling meet a task
    /// that runs in its tier.
    #[track_caller]
    pub fn expect_while_enabled(
        &self,
        tier: Tier,
        kind: ThreadKind,
        events: &[EventKind],
        prepare: impl FnOnce() -> Outcome,
        expected: &[Seen],
    ) -> Outcome {
        let new = || Worker::new(&self.vm, kind);
        let parked = || Worker::parked(&self.vm, kind);
        let run = |worker: &Worker, expected: &[Seen], when: &str| {
            worker.finish()?;
            self.expect(&worker.thread, expected, when)
        };
        let rehearse = |when| {
            tier.rehearse(&self.vm, &["run"], || {
                call_task(&self.vm)?;
                run(&new()?, &[], when)
            })
        };
        rehearse("before preparing")?;
        prepare()?;
        rehearse("before enabling")?;

        let (first, second) = (new()?, parked()?);
        self.switch(true, events, None)?;
        run(&first, expected, "enabled for all threads")?;
        self.switch(false, events, None)?;
        run(&second, &[], "after disabling")?;
        rehearse("after disabling")?;

        let (chosen, dropped, other) = (parked()?, parked()?, parked()?);
        self.switch(true, events, Some(&chosen.thread))?;
        self.switch(true, events, Some(&dropped.thread))?;
        self.switch(false, events, Some(&dropped.thread))?;
        run(&other, &[], "enabled for another thread")?;
        run(&dropped, &[], "after disabling for the thread")?;
        run(&chosen, expected, "enabled for the thread")
    }
}
