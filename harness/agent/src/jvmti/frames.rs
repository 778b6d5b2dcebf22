use crate::sys::jvmtiFrameInfo;
use crate::{Error, Jvmti, MethodId, Nullable, Result, Unwritten, output};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub method: MethodId,
    /// The bytecode index, or -1 in a native method.
    pub location: i64,
}

impl From<&jvmtiFrameInfo> for Frame {
    fn from(raw: &jvmtiFrameInfo) -> Self {
        Self { method: MethodId::from_raw(raw.method), location: raw.location }
    }
}

impl Jvmti {
    pub fn get_stack_trace<'a>(
        self,
        thread: impl Nullable<'a>,
        start_depth: i32,
        max_frame_count: i32,
    ) -> Result<Vec<Frame>> {
        let room = max_frame_count.max(0) as usize;
        // The spare element shows a JVM that writes one frame too many.
        let mut frames = vec![jvmtiFrameInfo::UNWRITTEN; room + 1];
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

    pub fn get_frame_count<'a>(self, thread: impl Nullable<'a>) -> Result<i32> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|count| unsafe { self.raw.GetFrameCount(thread.or_null(), count) })
    }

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

    pub fn notify_frame_pop<'a>(self, thread: impl Nullable<'a>, depth: i32) -> Result<()> {
        // SAFETY: the reference is null or valid.
        unsafe { self.raw.NotifyFramePop(thread.or_null(), depth) }
    }
}
