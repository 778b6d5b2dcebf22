//! `HeapDumpOnOutOfMemoryError`, and where its file goes.

use super::{LINK_BYTES, SMALL_HEAP, plain};
use crate::hprof::{Dump, number};
use crate::sizing::script::require_small_heaps;
use flate2::read::MultiGzDecoder;
use jvm_conform_case::prelude::*;
use std::collections::HashMap;
use std::fs;
use std::io::Read;
use std::path::Path;

const DUMPING: &str = "-XX:+HeapDumpOnOutOfMemoryError";

/// The length of the guest's list in a well-formed dump. Each link must have its number in its
/// array, and refer to the link before it.
pub fn links_in(path: &Path) -> Outcome<u64> {
    check!(path.exists(), "there is no dump named {:?}", path.file_name().unwrap_or_default());
    links_of(&Dump::parse(&fs::read(path)?)?)
}

fn links_of(dump: &Dump) -> Outcome<u64> {
    check_within!(dump.roots.len(), 1.., "the number of roots in the dump");
    let mut numbers = HashMap::from([(0, 0)]);
    let mut links = dump.instances_of("out_of_memory/HeapExhaustion$Link");
    // The link whose array did not fit has none.
    links.retain(|link| !matches!(dump.field(*link, "words"), Ok(0)));
    for link in &links {
        let words = dump.primitive_arrays.get(&dump.field(*link, "words")?).copied();
        let words = words.unwrap_or_default();
        check_eq!(words.len() as u64, LINK_BYTES, "the size of a link's array in the dump");
        let (first, last) = (number(&words[..8]), number(&words[words.len() - 8..]));
        check_eq!(last, !first, "the last element of a link's array in the dump");
        numbers.insert(*link, first);
    }
    for link in &links {
        let previous = numbers.get(&dump.field(*link, "previous")?).map(|number| number + 1);
        check_eq!(previous, Some(numbers[link]), "the number after that of the previous link");
    }
    Ok(links.len() as u64)
}

fn dumps_in(folder: &Path) -> Outcome<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| name.contains(".hprof"));
    Ok(names)
}

/// The heap is dumped to `HeapDumpPath` at the first error that the JVM throws, and at no other.
/// The file is well formed and has exactly the list that the guest held, and the guest goes on.
#[jvm_test(
    assumes = [NoOtherJavaCode, NoOtherRetransformation],
    guest = "out_of_memory.Shortages",
    args = ["Thrown", "Heap", "LargeArray"],
    flags = [SMALL_HEAP, DUMPING, "-XX:HeapDumpPath=heap.hprof"],
    each(gc = Collector::RECLAIMING),
    covers = ["HeapDumpOnOutOfMemoryError", "HeapDumpPath"],
)]
fn dump_holds_what_the_guest_held(jvm: Jvm, gc: Collector) -> Outcome {
    require_small_heaps(&jvm, gc)?;
    let run = plain(&jvm).run()?;
    check_eq!(dumps_in(&run.directory)?, ["heap.hprof"]);
    let held: u64 = run.fact("links")?;
    check_eq!(links_in(&run.directory.join("heap.hprof"))?, held, "the number of dumped links");
    check_eq!(run.fact::<u64>("intact")?, held, "the number of intact links after the dump");
    Ok(())
}

/// A dump that is compressed, and that a large machine writes with several threads, has the same
/// list. Each id in it leads to a record.
#[jvm_test(
    requires = "flag.HeapDumpGzipLevel & gc.reclaims",
    assumes = [NoOtherJavaCode, NoOtherRetransformation],
    guest = "out_of_memory.Shortages",
    args = ["Heap"],
    flags = [
        "-Xmx16m", "-XX:-UseGCOverheadLimit", "-XX:ActiveProcessorCount=8", DUMPING,
        "-XX:HeapDumpGzipLevel=1", "-XX:HeapDumpPath=heap.hprof.gz",
    ],
    covers = ["HeapDumpGzipLevel"],
)]
fn compressed_dump_is_whole(jvm: Jvm) -> Outcome {
    let run = plain(&jvm).run()?;
    check_eq!(dumps_in(&run.directory)?, ["heap.hprof.gz"]);
    let (file, mut bytes) = (fs::read(run.directory.join("heap.hprof.gz"))?, Vec::new());
    if let Err(error) = MultiGzDecoder::new(&file[..]).read_to_end(&mut bytes) {
        fail!("the dump is no sound gzip file: {error}");
    }
    let dump = Dump::parse(&bytes)?;
    check_eq!(links_of(&dump)?, run.fact::<u64>("links")?, "the number of dumped links");
    dump.check_integrity()
}

#[derive(Clone, Copy, Debug)]
enum Destination {
    Folder,
    ProcessId,
    /// With dumping switched on while the JVM runs.
    Default,
}

impl Parameter for Destination {}

/// The dump is `java_pid<pid>.hprof` in the working directory, or in the folder that `HeapDumpPath`
/// names. In a file's name, `%p` is the process id. Dumping can be switched on while the JVM runs.
#[jvm_test(
    requires = "gc.serial & (os.linux | os.macos)",
    assumes = [NoOtherJavaCode, NoOtherRetransformation],
    guest = "out_of_memory.Shortages",
    flags = ["-XX:+UseSerialGC", SMALL_HEAP, "-XX:OnOutOfMemoryError=echo %p > pid"],
    each(destination = [Folder, ProcessId, Default]),
    covers = ["HeapDumpOnOutOfMemoryError", "HeapDumpPath"],
)]
fn dump_goes_where_it_is_told(jvm: Jvm, destination: Destination) -> Outcome {
    let scratch = jvm.scratch()?;
    let with_path = |path: &str| jvm.flags([DUMPING, &format!("-XX:HeapDumpPath={path}")]);
    let (jvm, name) = match destination {
        Destination::Default => (jvm.args("HeapDumpOnOutOfMemoryError=true"), "java_pid%p.hprof"),
        Destination::Folder => (with_path(&scratch.to_string_lossy()), "java_pid%p.hprof"),
        Destination::ProcessId => (with_path("heap-%p.hprof"), "heap-%p.hprof"),
    };
    let run = plain(&jvm).args("LargeArray").run()?;
    let folder = if matches!(destination, Destination::Folder) { &scratch } else { &run.directory };
    let name = name.replace("%p", run.file("pid")?.trim());
    let dumps = dumps_in(folder)?;
    for dump in &dumps {
        check_eq!(links_in(&folder.join(dump))?, 0, "the number of dumped links");
    }
    check_eq!(dumps, [name], "the list of dumps");
    Ok(())
}
