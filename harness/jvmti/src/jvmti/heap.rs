//! Heap walks: `FollowReferences` and `IterateThroughHeap`.

mod callbacks;
mod reports;

pub(crate) use callbacks::Visitor;
pub use reports::*;

use super::arguments::class_or_null;
use crate::{Class, Jvmti, Nullable, Result};

bitflags::bitflags! {
    /// The objects that a walk leaves out.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct HeapFilter: i32 {
        const TAGGED = 0x4;
        const UNTAGGED = 0x8;
        const CLASS_TAGGED = 0x10;
        const CLASS_UNTAGGED = 0x20;
    }

    /// What a callback answers.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct HeapVisit: i32 {
        const OBJECTS = 0x100;
        const ABORT = 0x8000;
    }

    /// The callbacks that a walk is given. The others are null.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct HeapCallbacks: u8 {
        const OBJECT = 1;
        const REFERENCE = 2;
        const FIELD = 4;
        const ARRAY = 8;
        const STRING = 16;
    }
}

/// What a walk is asked to report.
#[derive(Clone, Copy, Debug)]
pub struct HeapQuery<'a> {
    pub filter: HeapFilter,
    pub class: Option<&'a Class>,
    pub callbacks: HeapCallbacks,
}

impl HeapQuery<'_> {
    pub const EVERYTHING: Self =
        Self { filter: HeapFilter::empty(), class: None, callbacks: HeapCallbacks::all() };

    pub fn only(callbacks: HeapCallbacks) -> Self {
        Self { callbacks, ..Self::EVERYTHING }
    }
}

/// `visit` gets each callback, perhaps on another thread, and cannot use JNI. The tags that it
/// changes in the report are handed back to the JVM.
impl Jvmti {
    pub fn follow_references<'a>(
        self,
        query: HeapQuery,
        initial_object: impl Nullable<'a>,
        mut visit: impl FnMut(&mut HeapReport) -> HeapVisit + Send,
    ) -> Result<()> {
        let mut visitor = Visitor::new(&mut visit);
        // SAFETY: the references are null or valid, and the callbacks expect this visitor.
        unsafe {
            self.raw.FollowReferences(
                query.filter.bits(),
                class_or_null(query.class)?,
                initial_object.or_null(),
                &callbacks::table(query.callbacks),
                visitor.as_user_data(),
            )
        }
    }

    pub fn iterate_through_heap(
        self,
        query: HeapQuery,
        mut visit: impl FnMut(&mut HeapReport) -> HeapVisit + Send,
    ) -> Result<()> {
        let mut visitor = Visitor::new(&mut visit);
        // SAFETY: the reference is null or valid, and the callbacks expect this visitor.
        unsafe {
            self.raw.IterateThroughHeap(
                query.filter.bits(),
                class_or_null(query.class)?,
                &callbacks::table(query.callbacks),
                visitor.as_user_data(),
            )
        }
    }
}
