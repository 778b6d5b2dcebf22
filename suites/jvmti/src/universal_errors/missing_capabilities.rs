//! `MUST_POSSESS_CAPABILITY`, of functions and of events.

use super::answers::code_of;
use super::*;

/// A function is refused while the environment lacks a capability that it needs, even though it
/// holds all others.
#[jvm_test(
    guest = "universal_errors.Subject",
    on_load = take_all,
    covers = [names_where(|row| !row.capabilities.is_empty()), "RelinquishCapabilities"],
)]
fn functions_need_their_capabilities(vm: &Vm) -> Outcome {
    let all = vm.get_capabilities()?;
    judge_calls(vm, Fixture::new(vm)?, move |vm, fixture, answers| {
        for row in live_rows(vm) {
            for name in row.capabilities {
                hold_only(vm, all - Capabilities::named([name])?)?;
                let code = fixture.call(**vm, row, |_| None)?;
                let call = format!("{} without {name}", row.name);
                answers.expect(call, code, Code::MUST_POSSESS_CAPABILITY);
            }
        }
        Ok(())
    })
}

fn capability_of(event: &EventKind) -> Option<&'static str> {
    Some(match event.name {
        "FieldModification" => "can_generate_field_modification_events",
        "FieldAccess" => "can_generate_field_access_events",
        "SingleStep" => "can_generate_single_step_events",
        "Exception" | "ExceptionCatch" => "can_generate_exception_events",
        "FramePop" => "can_generate_frame_pop_events",
        "Breakpoint" => "can_generate_breakpoint_events",
        "MethodEntry" => "can_generate_method_entry_events",
        "MethodExit" => "can_generate_method_exit_events",
        "CompiledMethodLoad" | "CompiledMethodUnload" => "can_generate_compiled_method_load_events",
        "MonitorContendedEnter" | "MonitorContendedEntered" | "MonitorWait" | "MonitorWaited" => {
            "can_generate_monitor_events"
        }
        "VMObjectAlloc" => "can_generate_vm_object_alloc_events",
        "NativeMethodBind" => "can_generate_native_method_bind_events",
        "GarbageCollectionStart" | "GarbageCollectionFinish" => {
            "can_generate_garbage_collection_events"
        }
        "ObjectFree" => "can_generate_object_free_events",
        "SampledObjectAlloc" => "can_generate_sampled_object_alloc_events",
        "VirtualThreadStart" | "VirtualThreadEnd" => "can_support_virtual_threads",
        _ => return None,
    })
}

/// An event can be enabled with its capability alone, or with none if it has none, and cannot
/// with all the others.
#[jvm_test(on_load = take_all, covers = ["SetEventNotificationMode"])]
fn events_need_their_capabilities(vm: &Vm) -> Outcome {
    let all = vm.get_capabilities()?;
    let mut answers = Answers::default();
    let enable = |event: &EventKind| -> Outcome<Code> {
        let code = code_of(vm.set_event_notification_mode(true, event.number, None))?;
        if code == Code::NONE {
            vm.set_event_notification_mode(false, event.number, None)?;
        }
        Ok(code)
    };
    for event in EVENTS.iter().filter(|event| event.since <= vm.release()) {
        let needed = Capabilities::named(capability_of(event))?;
        if let Some(name) = capability_of(event) {
            // Enabling `ClassFileLoadHook` may have put retransformation out of reach.
            let potential = vm.get_potential_capabilities()?;
            hold_only(vm, Capabilities(all.0 & potential.0) - needed)?;
            let call = format!("enabling {} without {name}", event.name);
            answers.expect(call, enable(event)?, Code::MUST_POSSESS_CAPABILITY);
        }
        if hold_only(vm, needed)? {
            answers.expect(
                format!("enabling {} with {needed:?}", event.name),
                enable(event)?,
                Code::NONE,
            );
        }
    }
    answers.verdict()
}
