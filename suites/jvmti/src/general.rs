//! Versions, error names, environment-local storage, verbose output and the location format.

use jvm_conform_case::agent::{Jni, LocationFormat, VerboseFlag};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Opcode;
use std::sync::atomic::{AtomicUsize, Ordering};

fn version(major: i32, minor: i32, micro: i32) -> i32 {
    0x3000_0000 | major << 16 | minor << 8 | micro
}

/// The version is that of the release's specification. `GetEnv` gives a new environment for it and
/// for each earlier one, and refuses a later one.
#[jvm_test(requires = "jdk == 8 | jdk == 11 | jdk >= 13", covers = ["GetVersionNumber"])]
fn version_is_that_of_the_release(vm: &Vm) -> Outcome {
    let release = vm.release() as i32;
    let actual = vm.get_version_number()?;
    match release {
        // The header of 8 says 1.2.1, and its specification 1.2.3.
        8 => check!([version(1, 2, 1), version(1, 2, 3)].contains(&actual), "it is {actual:#x}"),
        _ => check_eq!(actual, version(release, 0, 0), "the version"),
    }
    let mut environments = vec![**vm];
    let known =
        [(1, 0), (1, 1), (1, 2), (9, 0), (11, 0)].map(|(major, minor)| version(major, minor, 0));
    for asked in known.into_iter().filter(|&asked| asked < actual).chain([actual]) {
        let env = Jvmti::with_version(asked)?;
        check_within!(env.get_version_number()?, asked..=actual, "the version for {asked:#x}");
        check!(!environments.contains(&env), "the environment for {asked:#x} is not a new one");
        environments.push(env);
    }
    let refusal = Jvmti::with_version(version(release + 1, 0, 0)).err().map(|e| e.to_string());
    // This is `JNI_EVERSION`.
    check_contains!(refusal.unwrap_or_default(), "GetEnv returned -3");
    Ok(())
}

fn first_release(code: Code) -> u32 {
    match code {
        Code::INVALID_MODULE | Code::UNMODIFIABLE_MODULE => 9,
        Code::UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED => 11,
        Code::UNSUPPORTED_OPERATION => 19,
        _ => 0,
    }
}

/// Each error code has the name that the specification gives it. Whether another number is refused
/// is observed.
#[jvm_test(covers = ["GetErrorName"])]
fn errors_have_their_names(vm: &Vm) -> Outcome {
    let known = Code::ALL.iter().filter(|(code, _)| first_release(*code) <= vm.release());
    Findings::of(known, |(code, name)| {
        check_eq!(vm.get_error_name(*code)?, *name, "the name of {}", code.0);
        Ok(())
    })?;
    for number in [i32::MIN, -1, 1, 105, 117, 256, 1 << 16, i32::MAX] {
        let key = format!("GetErrorName(error={number})");
        observe_err!(vm, vm.get_error_name(Code(number)), ILLEGAL_ARGUMENT, "{key}");
    }
    Ok(())
}

const WIDE: usize = usize::MAX - 0x1234_5678;

fn store_at_load(vm: &Vm) -> Outcome {
    check_eq!(vm.get_environment_local_storage()?, 0, "the storage of a new environment");
    Ok(vm.set_environment_local_storage(WIDE)?)
}

/// Each environment stores one whole pointer, null at first, which all threads and phases see.
#[jvm_test(
    guest = "jni_interception.Callers",
    on_load = store_at_load,
    covers = ["SetEnvironmentLocalStorage", "GetEnvironmentLocalStorage"],
)]
fn local_storage_belongs_to_the_environment(vm: &Vm) -> Outcome {
    let other = Jvmti::new()?;
    let both = || -> Outcome<_> {
        Ok((vm.get_environment_local_storage()?, other.get_environment_local_storage()?))
    };
    check_eq!(both()?, (WIDE, 0));
    other.set_environment_local_storage(3)?;
    check_eq!(both()?, (WIDE, 3));
    let seen = vm.at_checkpoints(|vm| Ok(vm.get_environment_local_storage()?));
    vm.run("onNewThread", ())?;
    check_eq!(seen.only()?, WIDE, "the storage that another thread sees");
    vm.set_environment_local_storage(0)?;
    check_eq!(both()?, (0, 3));
    Ok(())
}

/// Locations are bytecode indices if the JVM says so, which HotSpot does.
#[jvm_test(
    assumes = [NoObsoleteMethods],
    guest = "general.Noisy",
    capabilities = [can_get_bytecodes],
    covers = ["GetJLocationFormat"],
)]
fn locations_are_bytecode_indices(vm: &Vm) -> Outcome {
    let format = vm.get_jlocation_format()?;
    if format != LocationFormat::BytecodeIndex && !vm.is_hotspot()? {
        not_applicable!("the format of locations is {format:?}");
    }
    check_eq!(format, LocationFormat::BytecodeIndex);
    let frames = vm.at_checkpoints(|vm| Ok(vm.get_frame_location(None, 1)?));
    vm.run("makeNoise", ())?;
    let frame = frames.only()?;
    let code = vm.get_bytecodes(frame.method)?;
    check_eq!(
        code.get(frame.location as usize),
        Some(&Opcode::INVOKESTATIC.byte()),
        "the code at a call"
    );
    Ok(())
}

/// The flag that is on in each round of the guest.
const ROUNDS: [Option<VerboseFlag>; 6] = [
    None,
    Some(VerboseFlag::GC),
    Some(VerboseFlag::CLASS),
    Some(VerboseFlag::JNI),
    Some(VerboseFlag::OTHER),
    None,
];

/// The guest has two checkpoints a round. The first switches, and the second is linked anew.
fn switch_flags(vm: &Vm) -> Outcome {
    for number in [-1, 3, 5, 8] {
        let key = format!("SetVerboseFlag(flag={number})");
        observe_err!(
            vm,
            vm.set_verbose_flag(VerboseFlag(number), false),
            ILLEGAL_ARGUMENT,
            "{key}"
        );
    }
    // The user may have switched some on.
    ROUNDS.into_iter().flatten().try_for_each(|flag| vm.set_verbose_flag(flag, false))?;
    let checkpoints = AtomicUsize::new(0);
    vm.at_checkpoints(move |vm| {
        let number = checkpoints.fetch_add(1, Ordering::Relaxed);
        if number.is_multiple_of(2) {
            let round = number / 2;
            if let Some(flag) = round.checked_sub(1).and_then(|last| ROUNDS[last]) {
                vm.set_verbose_flag(flag, false)?;
            }
            ROUNDS[round].map(|flag| vm.set_verbose_flag(flag, true)).transpose()?;
            let (jni, agent) = (Jni::current()?.pointer(), Object::find_class("conform/Agent")?);
            // SAFETY: this is a class, whose natives the JVM finds again by their names.
            unsafe { ((**jni).v1_6.UnregisterNatives)(jni, agent.raw()) };
        }
        Ok(())
    });
    Ok(())
}

/// Each flag switches its own kind of output on and off, and no other. Whether other numbers are
/// refused is observed.
#[jvm_test(
    requires = "vm.hotspot & gc.serial",
    assumes = [Unset("DisableExplicitGC"), Unset("PrintGCDetails")],
    guest = "general.Noisy",
    flags = ["-XX:+UseSerialGC"],
    args = [ROUNDS.len().to_string()],
    on_load = switch_flags,
    covers = ["SetVerboseFlag"],
)]
fn verbose_flags_switch_their_output(jvm: Jvm) -> Outcome {
    let signs = [
        (VerboseFlag::GC, "(System.gc())"),
        (VerboseFlag::CLASS, "general.Noisy$Fresh"),
        (VerboseFlag::JNI, "conform.Agent.checkpoint"),
    ];
    let run = jvm.run()?;
    // A user's `-Xlog:gc*` adds lines with further tags, which no verbose flag controls.
    let log: Vec<&str> = run.stdout.lines().filter(|line| !line.contains("[gc,")).collect();
    let log = log.join("\n");
    let rounds: Vec<&str> = log.split("round = ").skip(1).collect();
    check_eq!(rounds.len(), ROUNDS.len(), "the number of rounds");
    for (output, flag) in rounds.iter().zip(ROUNDS) {
        for (owner, sign) in signs.iter().filter(|(owner, _)| flag != Some(*owner)) {
            check!(!output.contains(sign), "{sign:?} shows although {owner:?} is off");
        }
    }
    for (output, flag) in rounds.iter().zip(ROUNDS) {
        if let Some((flag, sign)) = signs.iter().find(|(owner, _)| flag == Some(*owner)) {
            check!(output.contains('['), "the JVM printed nothing with {flag:?} on");
            if !output.contains(sign) {
                let reason = format!("cannot read the output of {flag:?}, which lacks {sign:?}");
                return Err(Failure::harness(reason));
            }
        }
    }
    Ok(())
}
