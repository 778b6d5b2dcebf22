//! Stack frames: traces, locations, and popping.

use crate::sys::{jint, jvmtiFrameInfo, jvmtiStackInfo};
use crate::{
    Error, Jvmti, MethodId, Nullable, Object, Result, Thread, ThreadState, Unwritten, output,
};

/// A method on a thread's stack, and where in it the thread is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The method that the frame runs.
    pub method: MethodId,
    /// The bytecode index, or -1 in a native method.
    pub location: i64,
}

impl From<&jvmtiFrameInfo> for Frame {
    fn from(raw: &jvmtiFrameInfo) -> Self {
        Self { method: MethodId::from_raw(raw.method), location: raw.location }
    }
}

/// One thread's part of a trace of several.
#[derive(Clone, Debug, PartialEq)]
pub struct StackInfo {
    /// The thread whose stack this is.
    pub thread: Thread,
    /// Its state when the trace was taken.
    pub state: ThreadState,
    /// From the top of the stack down.
    pub frames: Vec<Frame>,
}

impl StackInfo {
    /// # Safety
    ///
    /// The JVM filled `raw` with at most `room` frames, and its memory has not been freed.
    unsafe fn read(raw: &jvmtiStackInfo, thread: Thread, room: i32) -> Result<Self> {
        let frames = match raw.frame_count {
            0 => &[][..],
            count if (1..=room).contains(&count) && !raw.frame_buffer.is_null() => {
                // SAFETY: the caller's promise.
                unsafe { std::slice::from_raw_parts(raw.frame_buffer, count as usize) }
            }
            count => {
                return Err(Error::Malformed(format!("no buffer, or {count} frames of {room}")));
            }
        };
        let state = ThreadState::from_bits_retain(raw.state);
        Ok(Self { thread, state, frames: frames.iter().map(Frame::from).collect() })
    }
}

impl Jvmti {
    /// `GetStackTrace`: frames from `start_depth` down. A negative depth counts from the bottom.
    pub fn get_stack_trace<'a>(
        self,
        thread: impl Nullable<'a>,
        start_depth: i32,
        max_frame_count: i32,
    ) -> Result<Vec<Frame>> {
        let room = max_frame_count.max(0) as usize;
        // The spare elements show a JVM that writes too many frames, and keep it from doing damage.
        let mut frames = vec![jvmtiFrameInfo::UNWRITTEN; room + 8];
        // SAFETY: the buffer has room for `max_frame_count` frames.
        let count = output(|count| unsafe {
            self.raw.GetStackTrace(
                thread.or_null(),
                start_depth,
                max_frame_count,
                frames.as_mut_ptr(),
                count,
            )
        })?;
        match usize::try_from(count) {
            Ok(count) if count <= room && frames[room].method.is_null() => {
                Ok(frames[..count].iter().map(Frame::from).collect())
            }
            _ => Err(Error::Malformed(format!("{count} frames in a buffer for {room}"))),
        }
    }

    /// `GetAllStackTraces`: the top frames of each live platform thread, all taken at one moment.
    pub fn get_all_stack_traces(self, max_frame_count: i32) -> Result<Vec<StackInfo>> {
        // SAFETY: the result is a fresh array.
        unsafe {
            let (stacks, count) = output(|(stacks, count): &mut (_, _)| {
                self.raw.GetAllStackTraces(max_frame_count, stacks, count)
            })?;
            let copy = |stack: &jvmtiStackInfo| {
                StackInfo::read(stack, Object::take_present(stack.thread)?, max_frame_count)
            };
            self.take_array(count, stacks)?.iter().map(copy).collect()
        }
    }

    /// `GetThreadListStackTraces`: the top frames of these threads, all taken at one moment.
    pub fn get_thread_list_stack_traces(
        self,
        threads: &[Thread],
        max_frame_count: i32,
    ) -> Result<Vec<StackInfo>> {
        let list: Vec<_> = threads.iter().map(Object::raw).collect();
        let count =
            jint::try_from(list.len()).map_err(|_| Error::Usage("too many threads".into()))?;
        // SAFETY: the list holds `count` valid references, and the result is a fresh array.
        unsafe {
            let stacks = output(|stacks| {
                self.raw.GetThreadListStackTraces(count, list.as_ptr(), max_frame_count, stacks)
            })?;
            // A JVM may hand back the very references of the list, which are not ours to delete.
            let stacks = self.take_array(count, stacks)?;
            let copy = |stack: &jvmtiStackInfo| {
                let thread = match list.contains(&stack.thread) {
                    true => Object::present(Object::from_borrowed(stack.thread)?),
                    false => Object::take_present(stack.thread),
                };
                StackInfo::read(stack, thread?, max_frame_count)
            };
            stacks.iter().map(copy).collect()
        }
    }

    /// `GetFrameCount`: the depth of the thread's stack.
    pub fn get_frame_count<'a>(self, thread: impl Nullable<'a>) -> Result<i32> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|count| unsafe { self.raw.GetFrameCount(thread.or_null(), count) })
    }

    /// `GetFrameLocation`: the frame at `depth`, where 0 is the top.
    pub fn get_frame_location<'a>(self, thread: impl Nullable<'a>, depth: i32) -> Result<Frame> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        let frame = output(|frame: &mut jvmtiFrameInfo| unsafe {
            self.raw.GetFrameLocation(
                thread.or_null(),
                depth,
                &mut frame.method,
                &mut frame.location,
            )
        })?;
        Ok(Frame::from(&frame))
    }

    /// `NotifyFramePop`: asks for a `FramePop` event when the frame at `depth` ends.
    pub fn notify_frame_pop<'a>(self, thread: impl Nullable<'a>, depth: i32) -> Result<()> {
        // SAFETY: the reference is null or valid.
        unsafe { self.raw.NotifyFramePop(thread.or_null(), depth) }
    }

    /// `ClearAllFramePops`: withdraws what `NotifyFramePop` asked for on this thread.
    pub fn clear_all_frame_pops<'a>(self, thread: impl Nullable<'a>) -> Result<()> {
        // SAFETY: the reference is null or valid.
        unsafe { self.raw.ClearAllFramePops(thread.or_null()) }
    }

    /// `PopFrame`: discards the top frame, so that its caller makes the call again.
    pub fn pop_frame(self, thread: &Thread) -> Result<()> {
        // SAFETY: the reference is valid.
        unsafe { self.raw.PopFrame(thread.raw()) }
    }
}
