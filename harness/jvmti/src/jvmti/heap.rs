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
        /// Those with a tag.
        const TAGGED = 0x4;
        /// Those without a tag.
        const UNTAGGED = 0x8;
        /// Those whose class has a tag.
        const CLASS_TAGGED = 0x10;
        /// Those whose class has no tag.
        const CLASS_UNTAGGED = 0x20;
    }

    /// What a callback answers.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct HeapVisit: i32 {
        /// Follow this object's references too.
        const OBJECTS = 0x100;
        /// End the walk.
        const ABORT = 0x8000;
    }

    /// The callbacks that a walk is given. The others are null.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct HeapCallbacks: u8 {
        /// For each object that `IterateThroughHeap` meets.
        const OBJECT = 1;
        /// For each reference that `FollowReferences` meets.
        const REFERENCE = 2;
        /// For each field of a primitive type.
        const FIELD = 4;
        /// For the elements of each primitive array.
        const ARRAY = 8;
        /// For the text of each string.
        const STRING = 16;
    }
}

/// What a walk is asked to report.
#[derive(Clone, Copy, Debug)]
pub struct HeapQuery<'a> {
    /// The objects to leave out, by their tags and those of their classes.
    pub filter: HeapFilter,
    /// Limits the reports to instances of this class.
    pub class: Option<&'a Class>,
    /// The kinds of report that are wanted.
    pub callbacks: HeapCallbacks,
}

impl HeapQuery<'_> {
    /// All kinds of report, about all objects.
    pub const EVERYTHING: Self =
        Self { filter: HeapFilter::empty(), class: None, callbacks: HeapCallbacks::all() };

    /// These kinds of report, about all objects.
    pub fn only(callbacks: HeapCallbacks) -> Self {
        Self { callbacks, ..Self::EVERYTHING }
    }
}

/// `visit` gets each callback, perhaps on another thread, and cannot use JNI. The tags that it
/// changes in the report are handed back to the JVM.
impl Jvmti {
    /// `FollowReferences`: walks what is reachable from an object, or from the roots with `None`.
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

    /// `IterateThroughHeap`: visits the objects in the heap, whether reachable or not.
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
