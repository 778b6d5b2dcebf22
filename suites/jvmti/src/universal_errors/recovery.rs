//! What holds for each function when it fails: it has not acted, thrown or allocated.

use super::wrong_arguments::{Trial, trials};
use super::*;
use crate::repetition::{TRACKED, check_level};
use jvm_conform_case::agent::{Jni, ThreadState};

enum Call {
    WrongArgument(Trial),
    /// Made on an environment that has no capabilities.
    Unentitled(&'static Row, Jvmti),
    /// It may still meet an error that tells of the JVM's state.
    Valid(&'static Row),
}

impl Call {
    fn faulty(vm: &Vm) -> Outcome<Vec<Self>> {
        let bare = Jvmti::new()?;
        let wrong = trials(|it| it.due != Code::NONE).filter(|it| it.row.exists_in(vm.release()));
        let unentitled = live_rows(vm).filter(|row| !row.capabilities().is_empty());
        let unentitled = unentitled.map(|row| Self::Unentitled(row, bare));
        Ok(wrong.map(Self::WrongArgument).chain(unentitled).collect())
    }

    fn all(vm: &Vm) -> Outcome<Vec<Self>> {
        let valid = live_rows(vm).filter(|row| !WITHOUT_VALID_CALL.contains(&row.name));
        Ok(Self::faulty(vm)?.into_iter().chain(valid.map(Self::Valid)).collect())
    }

    fn key(&self) -> String {
        match self {
            Self::WrongArgument(trial) => trial.key(),
            Self::Unentitled(row, _) => format!("{} without capabilities", row.name),
            Self::Valid(row) => format!("a valid call of {}", row.name),
        }
    }

    fn make(&self, vm: &Vm, fixture: &Fixture) -> agent::Result<()> {
        match self {
            Self::WrongArgument(trial) => trial.call(**vm, fixture),
            Self::Unentitled(row, env) => fixture.call(*env, row, |_| None),
            Self::Valid(row) => fixture.call(**vm, row, |_| None),
        }
    }

    /// A JVM need not detect a fault, nor survive it.
    fn is_refused(&self, vm: &Vm, fixture: &Fixture) -> bool {
        let call = || self.make(vm, fixture).is_err();
        match self {
            Self::Valid(_) => call(),
            _ => vm.at_own_risk(&self.key(), call).unwrap_or_default(),
        }
    }
}

/// Whether `set` finds it set already. It is left as it was.
fn is_set(set: agent::Result<()>, clear: impl FnOnce() -> agent::Result<()>) -> String {
    format!("{:?}", set.and_then(|()| clear()).map_err(|error| error.code()))
}

/// All that the table's calls can change. A refusal, as for a capability that the JVM does not
/// offer, is a reading too.
fn read_state(vm: &Vm, fixture: &Fixture) -> Outcome<Vec<(&'static str, String)>> {
    let (guest, hold) = (vm.guest()?, vm.method("hold")?.id());
    let ((others, tagged), field) = (fixture.targets()?, guest.field_id("field")?);
    let lasting = ThreadState::ALIVE | ThreadState::SUSPENDED;
    let others = others.each_ref().map(|it| vm.get_thread_state(it).map(|state| state & lasting));
    let locals = (
        (vm.get_local_int(None, 1, 1), vm.get_local_long(None, 1, 2)),
        (vm.get_local_float(None, 1, 4), vm.get_local_double(None, 1, 5)),
        vm.get_local_object(None, 1, 7).map(|it| it == vm.get("LOADER").ok()),
    );
    let storage = (vm.get_thread_local_storage(None)?, vm.get_environment_local_storage()?);
    let reads = vm.set_field_access_watch(&guest, field);
    let writes = vm.set_field_modification_watch(&guest, field);
    Ok(vec![
        ("the caller's state", format!("{:?}", vm.get_thread_state(None)?)),
        ("other threads' states", format!("{others:?}")),
        ("the locals", format!("{locals:?}")),
        ("the storage", format!("{storage:?}")),
        ("the tag", format!("{:?}", vm.get_tag(tagged))),
        ("the capabilities", format!("{:?}", vm.get_capabilities()?)),
        ("the breakpoint", is_set(vm.set_breakpoint(hold, 0), || vm.clear_breakpoint(hold, 0))),
        ("the watch of reads", is_set(reads, || vm.clear_field_access_watch(&guest, field))),
        (
            "the watch of writes",
            is_set(writes, || vm.clear_field_modification_watch(&guest, field)),
        ),
    ])
}

/// Sets what a call could clear, as far as the JVM offers it.
fn arm(vm: &Vm, fixture: &Fixture) -> Outcome {
    let (guest, (others, tagged)) = (vm.guest()?, fixture.targets()?);
    let field = guest.field_id("field")?;
    let results = [
        vm.suspend_thread_list(others).map(drop),
        vm.set_tag(tagged, 7),
        vm.set_breakpoint(vm.method("hold")?.id(), 0),
        vm.set_field_access_watch(&guest, field),
        vm.set_field_modification_watch(&guest, field),
    ];
    Findings::of(results, |result| match result {
        Err(error) if error.code() != Some(Code::MUST_POSSESS_CAPABILITY) => Err(error.into()),
        _ => Ok(()),
    })
}

/// A call that returns an error throws nothing, and leaves threads, locals, storage, tags,
/// capabilities, breakpoints and watches as they were. Only HotSpot is known to go on after a fault
/// that it does not detect.
#[jvm_test(
    each(armed = [false, true]),
    assumes = [NoOtherRetransformation],
    requires = "vm.hotspot",
    guest = "universal_errors.Subject",
    on_load = take_all,
    covers = [names_where(Row::is_live)],
)]
fn refused_calls_change_nothing(vm: &Vm, armed: bool) -> Outcome {
    in_hold(vm, &Arc::new(Fixture::new(vm)?), move |vm, fixture| {
        if armed {
            arm(vm, fixture)?;
        }
        let mut state = read_state(vm, fixture)?;
        Findings::of(Call::all(vm)?, |call| {
            let (is_refused, key) = (call.is_refused(vm, fixture), call.key());
            let thrown = Jni::current()?.check();
            let before = std::mem::replace(&mut state, read_state(vm, fixture)?);
            if !is_refused {
                return Ok(());
            }
            check_eq!(thrown.err().map(|it| it.to_string()), None, "what {key} left pending");
            Findings::of(before.iter().zip(&state), |((what, before), (_, after))| {
                check_eq!(after, before, "{what} after {key} was refused");
                Ok(())
            })
        })
    })
}

/// An exception that is pending before a call is pending after it, whether the call succeeds or not.
#[jvm_test(
    guest = "universal_errors.Subject",
    on_load = take_all,
    covers = [names_where(Row::is_live)],
)]
fn pending_exception_outlasts_each_call(vm: &Vm) -> Outcome {
    in_hold(vm, &Arc::new(Fixture::new(vm)?), |vm, fixture| {
        let (jni, exception) = (Jni::current()?, vm.get::<Object>("PENDING")?);
        Findings::of(Call::all(vm)?, |call| {
            // SAFETY: it is a throwable, and no JNI function is called until `check` has taken it.
            unsafe { ((**jni.pointer()).v1_6.Throw)(jni.pointer(), exception.raw()) };
            call.is_refused(vm, fixture);
            match jni.check() {
                Err(agent::Error::Thrown { throwable, .. }) if throwable == exception => Ok(()),
                Err(other) => fail!("{} replaced the pending exception: {other}", call.key()),
                Ok(()) => fail!("{} cleared the pending exception", call.key()),
            }
        })
    })
}

/// Calls that return an error allocate nothing.
#[jvm_test(
    requires = "vm.hotspot & gc.serial & (jdk == 8 | module.jdk.management) & flag.NativeMemoryTracking",
    assumes = [NoOtherAgent, NoOtherJavaCode],
    guest = "universal_errors.Subject",
    flags = [TRACKED],
    on_load = take_all,
    covers = [names_where(Row::is_live)],
)]
fn refused_calls_leave_nothing_behind(vm: &Vm) -> Outcome {
    let fixture = Fixture::new(vm)?;
    let mut refused = Call::faulty(vm)?;
    refused.retain(|call| call.is_refused(vm, &fixture));
    if refused.is_empty() {
        not_applicable!("this JVM detects none of the faults");
    }
    let repeat = || {
        Findings::of(&refused, |call| {
            check!(call.make(vm, &fixture).is_err(), "{} was refused only at first", call.key());
            Ok(())
        })
    };
    check_level(vm, vec![("all refused calls", Box::new(repeat))])
}
