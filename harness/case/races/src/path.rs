//! The stacks that the subject can have.

use crate::Transition;
use jvm_conform_base::agent::{Frame, MethodId};
use jvm_conform_base::prelude::*;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

/// Enough frames for each stack of the subject.
pub const DEPTH: i32 = 256;

/// Each method calls the next directly, and from one place.
const LONGEST_PATHS: [&[&str]; 2] =
    [&["laps", "outer", "guarded", "inner", "mark"], &["laps", "outer", "inner", "mark"]];

/// The course's frames in a trace, outermost first, each with its depth and location.
#[derive(Clone, Debug, PartialEq)]
pub struct Path(Vec<(&'static str, i32, i64)>);

impl Path {
    /// The depth of the frame of `laps`, `outer`, `guarded`, `inner` or `mark`.
    pub fn depth_of(&self, method: &str) -> Option<i32> {
        self.0.iter().find(|frame| frame.0 == method).map(|frame| frame.1)
    }

    /// Checks the names of a trace's methods of the course, outermost first.
    pub fn check_names(names: &[&str]) -> Outcome {
        let is_possible = LONGEST_PATHS.iter().any(|path| path.starts_with(names));
        check!(is_possible, "the subject's stack has the path {names:?}, which it cannot take");
        Ok(())
    }

    /// Whether [`Path::check_names`] wants a method of this name.
    pub fn has(name: &str) -> bool {
        LONGEST_PATHS[0].contains(&name)
    }
}

pub(crate) struct Paths {
    methods: BTreeMap<MethodId, &'static str>,
    is_always_lapping: bool,
    calls: RefCell<BTreeMap<(&'static str, &'static str), i64>>,
    /// The number of frames below `laps`, which do not change while it runs.
    base: OnceCell<usize>,
}

impl Paths {
    pub fn new(vm: &Vm, transition: Transition) -> Outcome<Self> {
        let mut methods = BTreeMap::new();
        for name in LONGEST_PATHS[0] {
            let class = if *name == "mark" { vm.nested("Marks") } else { vm.guest() };
            methods.insert(class?.method(name)?.id(), *name);
        }
        let is_always_lapping = !transition.is_thread_life();
        Ok(Self { methods, is_always_lapping, calls: RefCell::default(), base: OnceCell::new() })
    }

    pub fn check(&self, frames: &[Frame]) -> Outcome<Path> {
        let known = |(depth, frame): (i32, &Frame)| {
            Some((*self.methods.get(&frame.method)?, depth, frame.location))
        };
        let mut path = Vec::from_iter((0..).zip(frames).filter_map(known));
        path.reverse();
        Path::check_names(&Vec::from_iter(path.iter().map(|frame| frame.0)))?;
        let is_lost = self.is_always_lapping && path.is_empty();
        check!(!is_lost, "a trace of the subject lacks the frames of its laps");
        if let Some((_, depth, _)) = path.first() {
            let base = frames.len() - *depth as usize - 1;
            check_eq!(base, *self.base.get_or_init(|| base), "the number of frames below laps");
        }
        for ((caller, depth, location), (callee, next, _)) in path.iter().zip(path.iter().skip(1)) {
            check_eq!(depth - next, 1, "the distance from {caller} to {callee}");
            let usual = *self.calls.borrow_mut().entry((caller, callee)).or_insert(*location);
            check_eq!(*location, usual, "the location of the only call of {callee} in {caller}");
        }
        Ok(Path(path))
    }
}
