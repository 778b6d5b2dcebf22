//! Has a thread write its native stack when it gets a signal, so that the harness can tell where a
//! JVM hangs. HotSpot's own stack walk ends in the C library, where each blocked thread is.

use crate::protocol::{STACK_END, STACK_FILE, STACK_SIGNAL};

const FRAMES: usize = 32;

pub(crate) fn write_on_signal() {
    // SAFETY: the handler has the signature of one.
    unsafe { libc::signal(STACK_SIGNAL, write as extern "C" fn(i32) as libc::sighandler_t) };
}

extern "C" fn write(_: i32) {
    let mut frames = [std::ptr::null_mut(); FRAMES];
    // SAFETY: each buffer has the length that is passed. `backtrace` may take a lock that this
    // thread holds, but the signal comes only to a JVM that hangs and is about to be killed.
    unsafe {
        let flags = libc::O_WRONLY | libc::O_CREAT | libc::O_TRUNC;
        let file = libc::open(STACK_FILE.as_ptr(), flags, 0o666);
        let count = libc::backtrace(frames.as_mut_ptr(), FRAMES as i32);
        libc::backtrace_symbols_fd(frames.as_ptr(), count, file);
        libc::write(file, STACK_END.as_ptr().cast(), STACK_END.len());
        libc::close(file);
    }
}
