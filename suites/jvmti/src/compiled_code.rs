//! The events about machine code, and `GenerateEvents`.

use crate::gc_events::small_start;
use crate::support::definer::{Define, file_of, new_loader};
use crate::support::specimens::{Specimen, check_same_items};
use jvm_conform_case::agent::{Capabilities, MethodId};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::disassemble;

const LOAD: i32 = CompiledMethodLoad::KIND.number;
const DYNAMIC: i32 = DynamicCodeGenerated::KIND.number;

/// The top tier compiles each of the guest's methods once, at its first call.
const COMPILE_GUEST: [&str; 4] = [
    "-Xcomp",
    "-XX:-TieredCompilation",
    "-XX:CompileCommand=quiet",
    "-XX:CompileCommand=compileonly,compiled_code/Compiled.*",
];

/// A new environment that may hear of compiled methods.
fn listener() -> agent::Result<Jvmti> {
    let env = Jvmti::new()?;
    env.add_capabilities(Capabilities::named(["can_generate_compiled_method_load_events"])?)?;
    Ok(env)
}

fn loads_of(env: Jvmti, methods: &[MethodId]) -> agent::Result<Recorder<CompiledMethodLoad>> {
    let methods = methods.to_vec();
    env.record(move |_, event: CompiledMethodLoad| {
        Ok(methods.contains(&event.method).then_some(event))
    })
}

/// Has the guest's methods of these names compiled, and returns the event of each. The events may
/// come late, so that of one more method shows that there are no others. A JVM may announce one
/// compilation in several parts. HotSpot does not.
fn compile(vm: &Vm, names: &[&str]) -> Outcome<Vec<CompiledMethodLoad>> {
    let methods =
        names.iter().chain(&["last"]).map(|name| vm.method(name)).collect::<Result<Vec<_>, _>>()?;
    let ids: Vec<_> = methods.iter().map(|method| method.id()).collect();
    let loads = loads_of(**vm, &ids)?;
    methods.iter().try_for_each(|method| method.call::<()>(3))?;
    let (mut events, last) = (loads.wait_for(ids.len())?, ids[names.len()]);
    while events.iter().all(|event| event.method != last) {
        events.extend(loads.wait_for(1)?);
    }
    let mut announced = Vec::from_iter(events.iter().map(|event| event.method));
    if !vm.is_hotspot()? {
        announced.dedup();
    }
    check_eq!(announced, ids, "the compiled methods");
    events.retain(|event| event.method != last);
    Ok(events)
}

/// Each compilation is announced once, with code of its own and a map from that code to the
/// method's instructions. An environment that has disabled the event hears nothing.
#[jvm_test(
    requires = Tier::ANY_TOP,
    assumes = [NoOtherTransformer],
    guest = "compiled_code.Compiled",
    capabilities = [can_generate_compiled_method_load_events],
    flags = [COMPILE_GUEST],
    covers = ["CompiledMethodLoad"],
)]
fn each_compilation_is_announced(vm: &Vm) -> Outcome {
    let deaf = listener()?;
    let unheard = loads_of(deaf, &[vm.method("leaf")?.id()])?;
    deaf.disable::<CompiledMethodLoad>(None)?;
    let events = compile(vm, &["leaf", "calling"])?;
    let bodies = Specimen::named("compiled_code/Compiled")?;
    let code_of = |event: &CompiledMethodLoad| {
        event.code_address..event.code_address + event.code_size as usize
    };
    for (code, id, label) in bodies.bodies(vm)? {
        let Some(event) = events.iter().find(|event| event.method == id) else { continue };
        check_within!(event.code_size, 1..1 << 20, "the size of {label}");
        check!(event.map.is_sorted_by_key(|entry| entry.0), "the map of {label} is out of order");
        let instructions = disassemble(&code.bytecodes, &bodies.file.pool)?;
        for (address, location) in &event.map {
            check_within!(
                *address,
                code_of(event).start..=code_of(event).end,
                "an address in {label}"
            );
            check!(
                instructions.iter().any(|(start, _)| start == location),
                "{label} has no location {location}"
            );
        }
    }
    let (first, second) = (code_of(&events[0]), code_of(&events[events.len() - 1]));
    check!(
        first.end <= second.start || second.end <= first.start,
        "{first:x?} and {second:x?} overlap"
    );
    check_eq!(unheard.take(), [], "the events after disabling");
    Ok(())
}

/// The code that is announced is the code that HotSpot's own list shows for the method.
#[jvm_test(
    requires = "(compiler.c2 | compiler.graal) & jdk >= 11 & module.jdk.management",
    guest = "compiled_code.Compiled",
    capabilities = [can_generate_compiled_method_load_events],
    flags = [COMPILE_GUEST],
    covers = ["CompiledMethodLoad"],
)]
fn announced_code_is_in_the_code_cache(vm: &Vm) -> Outcome {
    let event = compile(vm, &["calling"])?.remove(0);
    let list: String = Object::find_class("compiled_code/CodeCache")?.call_static("list", ())?;
    // A line ends in `[header, start - end]`.
    let line = list.lines().find(|line| line.contains("Compiled.calling(")).unwrap_or_default();
    let numbers = line
        .split("0x")
        .skip(2)
        .map(|text| usize::from_str_radix(text.trim_end_matches([' ', '-', ']']), 16));
    let [start, end] = numbers.collect::<Result<Vec<_>, _>>().unwrap_or_default()[..] else {
        return Err(Failure::harness(format_args!("cannot read Compiler.codelist's {line:?}")));
    };
    check_eq!(event.code_address, start);
    check_within!(start + event.code_size as usize, start + 1..=end, "the end of the code");
    check!(!event.map.is_empty(), "a method that makes calls has no map");
    Ok(())
}

/// Each call of `GenerateEvents` repeats the event of each compiled method before it returns,
/// provided that the event is enabled.
#[jvm_test(
    requires = Tier::ANY_TOP,
    guest = "compiled_code.Compiled",
    capabilities = [can_generate_compiled_method_load_events],
    flags = [COMPILE_GUEST],
    covers = ["GenerateEvents", "CompiledMethodLoad"],
)]
fn compiled_methods_can_be_replayed(vm: &Vm) -> Outcome {
    let mut original = compile(vm, &["leaf", "calling"])?;
    original.sort_by_key(|event| (event.method, event.code_address));
    let mut methods = Vec::from_iter(original.iter().map(|event| event.method));
    methods.push(vm.method("uncalled")?.id());
    let replayed = loads_of(**vm, &methods)?;
    for _ in 0..2 {
        vm.generate_events(LOAD)?;
        let mut events = replayed.take();
        events.sort_by_key(|event| (event.method, event.code_address));
        check_eq!(events, original);
    }
    vm.generate_events(DYNAMIC)?;
    vm.disable::<CompiledMethodLoad>(None)?;
    vm.generate_events(LOAD)?;
    check_eq!(replayed.take(), [], "the events of the other kind and after disabling");
    Ok(())
}

/// The environment that asks gets each replayed event once, although another listens too. The
/// specification leaves open whether that one gets them too, but HotSpot does not intend it.
#[jvm_test(
    requires = Tier::ANY_TOP,
    guest = "compiled_code.Compiled",
    capabilities = [can_generate_compiled_method_load_events],
    flags = [COMPILE_GUEST],
    covers = ["GenerateEvents"],
)]
fn replay_reaches_only_the_caller(vm: &Vm) -> Outcome {
    let original = compile(vm, &["leaf"])?;
    let method = original[0].method;
    let (own, others) = (loads_of(**vm, &[method])?, loads_of(listener()?, &[method])?);
    vm.generate_events(LOAD)?;
    check_eq!(own.take().len(), original.len(), "the number of events for the caller");
    let heard = others.take().len();
    check!(
        heard == 0 || !vm.is_hotspot()?,
        "the number of events for another environment is {heard}, expected 0"
    );
    Ok(())
}

/// Generated code can be replayed without a capability, and a number that is no event is refused.
/// Whether another event is, or compiled methods without their capability, is observed.
#[jvm_test(covers = ["GenerateEvents"])]
fn other_events_cannot_be_generated(vm: &Vm) -> Outcome {
    vm.generate_events(DYNAMIC)?;
    // Such a number is also "other than" the two events, for which the second error is listed.
    check_err!(vm.generate_events(1), INVALID_EVENT_TYPE | ILLEGAL_ARGUMENT);
    for event in EVENTS.iter().filter(|event| ![LOAD, DYNAMIC].contains(&event.number)) {
        observe_err!(vm, vm.generate_events(event.number), ILLEGAL_ARGUMENT, "{}", event.name);
    }
    let key = "CompiledMethodLoad without its capability";
    observe_err!(vm, vm.generate_events(LOAD), MUST_POSSESS_CAPABILITY, "{key}");
    Ok(())
}

/// When its class is unloaded, compiled code is announced as unloaded, once, with the method and
/// the address of its load. An environment that has disabled the event hears nothing.
#[jvm_test(
    requires = Tier::ANY_TOP,
    assumes = [NoOtherTransformer],
    guest = "compiled_code.Compiled",
    capabilities = [can_generate_compiled_method_load_events],
    flags = [COMPILE_GUEST, "-XX:ReservedCodeCacheSize=8m", small_start(gc)],
    each(gc = Collector::RECLAIMING),
    covers = ["CompiledMethodUnload"],
)]
fn unloaded_code_is_announced(vm: &Vm, gc: Collector) -> Outcome {
    if gc == Collector::Z && vm.release() < 12 {
        not_applicable!("ZGC unloads no classes before 12");
    }
    let (deaf, file) = (listener()?, file_of("compiled_code/Compiled")?);
    let unheard = deaf.record(|_, event: CompiledMethodUnload| Ok(Some(event)))?;
    deaf.disable::<CompiledMethodUnload>(None)?;
    let kept = compile(vm, &["leaf"])?[0].method;
    let unloads =
        vm.record(|_, event: CompiledMethodUnload| Ok(Some((event.method, event.code_address))))?;
    let (mut due, mut seen, bytes) = (Vec::new(), Vec::new(), file.to_bytes());
    // The second round shows that all events of the first have come.
    for _ in 0..2 {
        let method = file.load()?.method("leaf")?;
        let loads = loads_of(**vm, &[method.id()])?;
        method.call::<()>(3)?;
        let load = loads.wait_for(1)?.remove(0);
        drop(method);
        due.push((load.method, load.code_address));
        vm.wait_until("the code is unloaded", || {
            vm.force_garbage_collection()?;
            // The event may wait until the memory is wanted for other code.
            new_loader()?
                .call::<Class>("define", (None::<Object>, &bytes[..]))?
                .call_static::<()>("leaf", 3)?;
            seen.extend(unloads.take());
            Ok(seen.iter().any(|unload| unload.0 == load.method))
        })?;
    }
    seen.retain(|unload| unload.0 == kept || due.iter().any(|load| load.0 == unload.0));
    check_eq!(seen, due, "the code that {gc:?} unloaded");
    check_eq!(unheard.take(), [], "the events after disabling");
    Ok(())
}

/// The name, the address and the length of generated code.
type Stub = (Option<String>, usize, i32);

fn stubs(vm: &Vm) -> agent::Result<Recorder<Stub>> {
    vm.record(|_, event: DynamicCodeGenerated| Ok(Some((event.name, event.address, event.length))))
}

/// HotSpot announces its interpreter once when it generates it, and again for each call of
/// `GenerateEvents` while the event is enabled. All generated code has a place, and a name, which
/// may be empty.
#[jvm_test(
    requires = "vm.hotspot",
    flags = ["-Xint"],
    on_load = |vm| Ok(stubs(vm).map(|stubs| vm.keep(stubs))?),
    covers = ["DynamicCodeGenerated", "GenerateEvents"],
)]
fn generated_code_is_announced_and_replayed(vm: &Vm) -> Outcome {
    let interpreters = |stubs: Vec<Stub>| -> Outcome<Vec<Stub>> {
        for stub @ (name, address, length) in &stubs {
            check!(name.is_some() && *address != 0 && *length >= 0, "{stub:?} was announced");
        }
        Ok(stubs.into_iter().filter(|stub| stub.0.as_deref() == Some("Interpreter")).collect())
    };
    let original = interpreters(vm.kept::<Recorder<Stub>>()?.take())?;
    check_eq!(original.len(), 1, "the number of interpreters");
    let (start, length) = (original[0].1, original[0].2 as usize);
    let replayed = stubs(vm)?;
    for _ in 0..2 {
        vm.generate_events(DYNAMIC)?;
        let [(_, address, size)] = interpreters(replayed.take())?[..] else {
            fail!("there was not one interpreter in the replay")
        };
        // The replay may include the padding around the code.
        check!(
            address <= start && start + length <= address + size as usize,
            "the interpreter has moved"
        );
    }
    vm.disable::<DynamicCodeGenerated>(None)?;
    replayed.take();
    vm.generate_events(DYNAMIC)?;
    check_same_items(replayed.take(), Vec::new(), "the events after disabling")
}
