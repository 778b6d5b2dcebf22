//! Collects the answers of many calls, so that one launch reports all that are wrong.

use jvm_conform_case::prelude::*;
use std::fmt::Display;

#[derive(Default)]
pub struct Answers {
    count: usize,
    wrong: Vec<String>,
}

impl Answers {
    pub fn expect(&mut self, call: impl Display, actual: Code, expected: Code) {
        self.note(actual == expected, || format!("{call} returned {actual:?}, not {expected:?}"));
    }

    pub fn expect_other_than(&mut self, call: impl Display, actual: Code, wrong: Code) {
        self.note(actual != wrong, || format!("{call} returned {actual:?}"));
    }

    fn note(&mut self, is_right: bool, complaint: impl FnOnce() -> String) {
        self.count += 1;
        self.wrong.extend((!is_right).then(|| complaint().replace("JVMTI_ERROR_", "")));
    }

    /// The message counts the wrong answers, so that a known defect can excuse just its own.
    #[track_caller]
    pub fn verdict(self) -> Outcome {
        check!(self.count > 0, "no call was made");
        check!(
            self.wrong.is_empty(),
            "wrong answers ({}): {}",
            self.wrong.len(),
            self.wrong.join("; ")
        );
        Ok(())
    }
}

/// The code that a safe wrapper got.
pub fn code_of<T>(result: agent::Result<T>) -> Outcome<Code> {
    match result {
        Ok(_) => Ok(Code::NONE),
        Err(error) => error.code().ok_or_else(|| error.into()),
    }
}
