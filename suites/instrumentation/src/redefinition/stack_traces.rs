//! Stack traces across a new version, which has another source file and other lines.

use crate::class_files::{LINE_SHIFT, Route, Versions};
use jvm_conform_case::prelude::*;

const OLD_SOURCE: &str = "TracedFrames.java";

fn frame(run: &Run, key: &str) -> Outcome<String> {
    if run.facts::<String>(key)?.is_empty() {
        not_applicable!(
            "this JVM leaves the frame out of a stack trace, as `getStackTrace` allows"
        );
    }
    run.fact(key)
}

/// Returns the run, and the frame's line in the first version.
fn trace(jvm: &Jvm) -> Outcome<(Run, u16)> {
    let versions = Versions::of(jvm, &["TracedFrames$Target"], &["omega", "gamma", "delta"])?;
    let run = versions.jvm.flags("-Xint").run()?;
    let before = frame(&run, "before")?;
    let Some(line) = before.strip_prefix(&format!("frame {OLD_SOURCE} ")) else {
        fail!("before any change the frame is {before}");
    };
    let line = line.parse()?;
    Ok((run, line))
}

/// A frame of the new version has that version's source file and line, in the trace of a throwable
/// and of a thread.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "TracedFrames",
    agents = ["agents.Keeper"],
    args = ["New"],
    covers = ["Instrumentation.redefineClasses"],
)]
fn new_frames_have_the_new_place(jvm: Jvm) -> Outcome {
    let (run, line) = trace(&jvm)?;
    let place = format!("frame omega.java {}", line + LINE_SHIFT);
    Findings::of(["in a throwable", "in a thread"], |key| {
        check_eq!(frame(&run, key)?, place, "`{key}`");
        Ok(())
    })
}

/// Whose stack trace is taken.
#[derive(Clone, Copy, Debug)]
enum Owner {
    Throwable,
    Thread,
}

impl Parameter for Owner {}

/// A frame of an old version keeps its method's name, whenever the trace is taken or read. Its
/// source file and line are those of its own version or unknown, and never another version's.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "TracedFrames",
    agents = ["agents.Keeper"],
    args = ["{of:?}"],
    each(of = [Throwable, Thread]),
    covers = [Route::METHODS],
)]
fn old_frames_never_have_a_new_place(jvm: Jvm, of: Owner) -> Outcome {
    let (run, line) = trace(&jvm)?;
    let frames = [
        ("taken in the first version", OLD_SOURCE, line),
        ("read after the change", OLD_SOURCE, line),
        ("read after a collection", OLD_SOURCE, line),
        ("taken in the second version", "omega.java", line + LINE_SHIFT),
    ];
    Findings::of(frames, |(key, source, line)| {
        let frame = frame(&run, key)?;
        let is_own = |source| {
            [line.into(), -1].map(|it: i32| format!("frame {source} {it}")).contains(&frame)
        };
        check!(
            is_own(source) || is_own("null"),
            "{key}: {frame} in the trace of a {of:?}, expected {source} {line} or no place"
        );
        Ok(())
    })
}
