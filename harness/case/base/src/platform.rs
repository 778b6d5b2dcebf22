//! All that the harness and the suites know of an operating system. `conform.Platform` is the same
//! for guests, and only `harness/tsx` has more: ptrace, behind a gate of its own.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::os::fd::AsRawFd;
use std::path::PathBuf;
use std::sync::atomic::AtomicU32;
use std::time::Duration;
use std::{fs, io};

const IS_MACOS: bool = cfg!(target_os = "macos");

/// A locale with UTF-8 and decimal points that the system always has.
pub const LOCALE: &str = if IS_MACOS { "en_US.UTF-8" } else { "C.UTF-8" };
/// The variable in which the system's loader looks for libraries.
pub const LIBRARY_PATH: &str = if IS_MACOS { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };
/// What a JVM needs for a tool to attach to it, as far as that has been tried.
pub const CAN_ATTACH: &str = "os.linux & (jdk == 8 & tool.jcmd | module.jdk.attach)";
/// Has glibc fill what it hands out and takes back. It would pass over blocks in a thread's cache.
pub(crate) const DIRTY_MALLOC: (&str, &str) =
    ("GLIBC_TUNABLES", "glibc.malloc.perturb=165:glibc.malloc.tcache_count=0");

/// `libjvm.so` for `jvm`.
pub fn library_file(name: &str) -> String {
    format!("{DLL_PREFIX}{name}{DLL_SUFFIX}")
}

/// Where HotSpot keeps the files for attaching and for its counters. On Linux, `TMPDIR` does not
/// move them.
pub fn attach_folder() -> PathBuf {
    if IS_MACOS { std::env::temp_dir() } else { "/tmp".into() }
}

/// A size of a process in bytes, such as `VmSize` or `VmHWM`. It needs `os.linux`.
pub fn memory(process: u32, gauge: &str) -> io::Result<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status"))?;
    let line = status.lines().find_map(|line| line.strip_prefix(gauge)?.strip_prefix(':'));
    let kibibytes = line.unwrap_or_default().trim_end_matches("kB").trim().parse::<u64>();
    kibibytes.map(|size| size << 10).map_err(io::Error::other)
}

/// For each thread id of a process, how long it has run, and how long it has waited for a core.
/// It is empty where the system does not tell.
pub fn thread_times(process: u32) -> Vec<(u32, [Duration; 2])> {
    let times = |thread: fs::DirEntry| {
        let text = fs::read_to_string(thread.path().join("schedstat")).ok()?;
        let mut numbers = text.split(' ').map(|it| it.parse().ok().map(Duration::from_nanos));
        Some((thread.file_name().to_str()?.parse().ok()?, [numbers.next()??, numbers.next()??]))
    };
    threads_of(process).filter_map(times).collect()
}

/// The id of a process's thread with this name, where the system tells.
pub fn thread_named(process: u32, name: &str) -> Option<u32> {
    let has_name = |thread: &fs::DirEntry| {
        fs::read_to_string(thread.path().join("comm")).is_ok_and(|own| own.trim_end() == name)
    };
    threads_of(process).find(has_name)?.file_name().to_str()?.parse().ok()
}

fn threads_of(process: u32) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten()
}

/// Keeps the calling thread to the `nth` of the cores that it may use, if there are that many.
/// macOS binds no thread.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub fn keep_to_core(nth: usize) {
    #[cfg(target_os = "linux")]
    // SAFETY: all zeros are an empty set, each index lies within a set, and each call gets its size.
    unsafe {
        let [mut allowed, mut chosen]: [libc::cpu_set_t; 2] = std::mem::zeroed();
        // If either call fails, the scheduler goes on choosing.
        libc::sched_getaffinity(0, size_of_val(&allowed), &mut allowed);
        let mut cores =
            (0..libc::CPU_SETSIZE as usize).filter(|core| libc::CPU_ISSET(*core, &allowed));
        if let Some(core) = cores.nth(nth) {
            libc::CPU_SET(core, &mut chosen);
            libc::sched_setaffinity(0, size_of_val(&chosen), &chosen);
        }
    }
}

/// The id by which a signal reaches the calling thread, or 0 where there is none.
pub(crate) fn thread_id() -> u32 {
    #[cfg(target_os = "linux")]
    // SAFETY: this call takes nothing and cannot fail. Older C libraries lack its wrapper.
    return unsafe { libc::syscall(libc::SYS_gettid) } as u32;
    #[cfg(not(target_os = "linux"))]
    0
}

/// Maps a file, which starts as zeros, for the rest of the process's life.
pub(crate) fn map_file<const N: usize>(path: &str) -> io::Result<&'static [AtomicU32; N]> {
    let file =
        fs::File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    let (size, access) = (size_of::<[AtomicU32; N]>(), libc::PROT_READ | libc::PROT_WRITE);
    // Writing reserves the room. In a sparse file, a full disk would show only as a SIGBUS.
    io::Write::write_all(&mut &file, &vec![0; size])?;
    // SAFETY: the file has this size and nothing shortens it. The mapping is aligned to a page and
    // never removed, and any bits are a valid atomic.
    unsafe {
        match libc::mmap(std::ptr::null_mut(), size, access, libc::MAP_SHARED, file.as_raw_fd(), 0)
        {
            libc::MAP_FAILED => Err(io::Error::last_os_error()),
            address => Ok(&*address.cast()),
        }
    }
}
