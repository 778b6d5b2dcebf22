//! Each API that shows a thread's stack or monitors shows the same.

mod counts;
mod locks;

use crate::redefinition::revised;
use crate::support::compiled::Proof;
use crate::support::definer::file_of;
use jvm_conform_case::agent::{Frame, ThreadState};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::{Bytecodes, ClassFile, Instruction, MethodCode};

const CALLS: &str = "witnesses/Stand$Calls";
/// Innermost first, each with the class of the monitor that it holds.
const FRAMES: [(&str, Option<&str>); 3] =
    [("inner", Some("Second")), ("middle", None), ("outer", Some("First"))];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Frames {
    Interpreted,
    Compiled,
    J9Compiled,
    /// Their class is redefined, with the same lines, while the thread rests.
    Obsolete,
}

impl Frames {
    fn tier(self) -> Tier {
        match self {
            Self::Compiled => Tier::C2,
            Self::J9Compiled => Tier::J9Jit,
            Self::Interpreted | Self::Obsolete => Tier::Interpreted,
        }
    }
}

impl Parameter for Frames {
    fn configure(self, setup: &mut Setup) {
        self.tier().configure(setup);
        match self {
            Self::Interpreted => {}
            Self::Compiled | Self::J9Compiled => {
                let guest = setup.guest.as_deref().unwrap_or_default().replace('.', "/");
                setup.add_flags(format!("-XX:CompileCommand=dontinline,{guest}.*"));
                let outermost = format!("-XX:CompileCommand=dontinline,{CALLS}.outer");
                setup.add_flags((self == Self::J9Compiled).then_some(outermost));
            }
            Self::Obsolete => setup.add_capability("can_redefine_classes"),
        }
    }
}

#[derive(Debug, PartialEq)]
struct Seen {
    method: String,
    line: Option<i32>,
    monitor: Option<String>,
}

/// The frames of `Calls` in a text that has the form of a thread dump.
fn parse(text: &str) -> Vec<Seen> {
    let mut frames: Vec<Seen> = Vec::new();
    let word = |rest: &str| rest.split(|c: char| !c.is_alphabetic()).next().map(str::to_owned);
    for line in text.lines() {
        if let Some((_, rest)) = line.split_once("witnesses.Stand$Calls.") {
            let line = rest.trim_end_matches(')').split_once(':').and_then(|it| it.1.parse().ok());
            frames.push(Seen { method: word(rest).unwrap_or_default(), line, monitor: None });
        } else if let Some((_, rest)) = line.split_once("witnesses.Stand$")
            && line.contains("- locked")
            && let Some(frame) = frames.last_mut()
        {
            frame.monitor = word(rest);
        }
    }
    frames
}

/// The line of the method's first call, by its class file.
fn line_of_call(file: &ClassFile, name: &str) -> Outcome<i32> {
    let method = file.methods.iter().find(|it| it.name == name).expect("the guest has it");
    let code = MethodCode::of(method, &file.pool)?.expect("it has code");
    let Bytecodes { instructions, offsets } = code.decode()?;
    let call = instructions.iter().position(|it| matches!(it, Instruction::Invokestatic(_)));
    let call = offsets[call.expect("it calls the next")];
    let before = code.lines()?.into_iter().filter(|it| it.start_location <= call.into());
    Ok(before.max().expect("it has lines").line_number)
}

fn by_jvmti(vm: &Vm, thread: &Thread) -> Outcome<Vec<Seen>> {
    let (class, owned) = (vm.nested("Calls")?, vm.get_owned_monitor_stack_depth_info(thread)?);
    let mut frames = Vec::new();
    for (depth, Frame { method, location }) in (0..).zip(vm.get_stack_trace(thread, 0, 100)?) {
        if vm.get_method_declaring_class(method)? == class {
            let lines = vm.get_line_number_table(method)?.into_iter();
            let line = lines.filter(|it| it.start_location <= location).max();
            let monitor = owned.iter().find(|it| it.stack_depth == depth);
            let name = monitor.map(|it| it.monitor.class()?.call("getSimpleName", ()));
            frames.push(Seen {
                method: vm.get_method_name(method)?.name,
                line: line.map(|it| it.line_number),
                monitor: name.transpose()?,
            });
        }
    }
    Ok(frames)
}

/// JVMTI, `Thread`, `Throwable`, `StackWalker`, the thread bean and both thread dumps give each
/// frame with the line that its class file has, and those that show monitors put each in the frame
/// that entered it. An obsolete frame may have no line.
#[jvm_test(
    requires = "jdk == 8 | module.jdk.management",
    assumes = [NoOtherTransformer],
    guest = "witnesses.Stand",
    capabilities = [can_get_line_numbers, can_get_owned_monitor_stack_depth_info],
    each(kind = [Platform, Virtual], frames = [Interpreted, Compiled, J9Compiled, Obsolete]),
    covers = ["GetStackTrace", "GetOwnedMonitorStackDepthInfo", "Thread.print", "ThreadMXBean.getThreadInfo"],
)]
fn all_see_one_stack(vm: &Vm, kind: ThreadKind, frames: Frames) -> Outcome {
    let (file, calls, outer) = (file_of(CALLS)?, vm.nested("Calls")?, format!("{CALLS}.outer"));
    frames.tier().rehearse(vm, &[&outer], || Ok(calls.call_static("outer", false)?))?;
    let thread: Thread = vm.call("start", kind == ThreadKind::Virtual)?;
    vm.wait_until("the thread rests", || {
        Ok(vm.get("isResting")? && vm.get_thread_state(&thread)?.contains(ThreadState::PARKED))
    })?;
    match frames {
        Frames::Obsolete => vm.redefine_classes(&[(&calls, &revised(&file).to_bytes())])?,
        _ if kind == ThreadKind::Platform => frames.tier().prove_frame(vm, &thread, &outer)?,
        _ => frames.tier().prove_code(vm, &[&outer])?,
    }
    // Each has a name, whether it shows monitors, and what it saw.
    let mut witnesses = vec![("Thread", false, parse(&vm.call::<String>("byThread", &thread)?))];
    if kind == ThreadKind::Platform {
        witnesses.push(("ThreadMXBean", true, parse(&vm.call::<String>("byBean", &thread)?)));
    }
    // The two dumps are HotSpot's.
    if kind == ThreadKind::Platform && vm.is_hotspot()? {
        witnesses.push(("Thread.print", true, parse(&vm.call::<String>("byThreadPrint", ())?)));
    }
    if vm.release() >= 21 && vm.is_hotspot()? {
        let dump: String = vm.call("byDumpThreads", ())?;
        // It need not have virtual threads.
        if kind == ThreadKind::Platform || dump.contains("\"witnessed\"") {
            witnesses.push(("dumpThreads", vm.release() >= 25, parse(&dump)));
        }
    }
    witnesses.push(("JVMTI", true, by_jvmti(vm, &thread)?));
    vm.run("finish", &thread)?;
    witnesses.push(("Throwable", false, parse(&vm.get::<String>("byThrowable")?)));
    if vm.release() >= 9 {
        witnesses.push(("StackWalker", false, parse(&vm.get::<String>("byStackWalker")?)));
    }
    Findings::of(witnesses, |(name, shows_monitors, seen)| {
        let names = Vec::from_iter(seen.iter().map(|it| it.method.as_str()));
        check_eq!(names, FRAMES.map(|frame| frame.0), "the stack by {name}");
        for (seen, (method, monitor)) in seen.iter().zip(FRAMES) {
            if seen.line.is_some() || frames != Frames::Obsolete {
                let line = Some(line_of_call(&file, method)?);
                check_eq!(seen.line, line, "the line of {method} by {name}");
            }
            let monitor = monitor.filter(|_| shows_monitors);
            check_eq!(seen.monitor.as_deref(), monitor, "the monitor of {method} by {name}");
        }
        Ok(())
    })
}
