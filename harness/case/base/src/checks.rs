//! The checks of a case's body. Each returns from the body if it does not hold, and takes an
//! optional format string that says what was being checked.

use crate::agent::{Code, Error};
use crate::{Failure, Outcome};
use std::fmt::Debug;
use std::ops::RangeBounds;

/// Fails the case.
#[macro_export]
macro_rules! fail {
    ($($message:tt)+) => { return Err($crate::Failure::check(format!($($message)+))) };
}

/// Skips the case because its rule does not apply to this JVM, which shows only while it runs.
#[macro_export]
macro_rules! not_applicable {
    ($($reason:tt)+) => { return Err($crate::Failure::inapplicable(format!($($reason)+))) };
}

/// Skips the case because this run could not check its rule.
#[macro_export]
macro_rules! skip {
    ($($reason:tt)+) => { return Err($crate::Failure::skip(format!($($reason)+))) };
}

/// The condition holds.
#[macro_export]
macro_rules! check {
    ($condition:expr $(,)?) => { $crate::check!($condition, "`{}` is false", stringify!($condition)) };
    ($condition:expr, $($message:tt)+) => {
        match $condition {
            true => {}
            false => $crate::fail!($($message)+),
        }
    };
}

/// The actual value, which comes first, equals the expected one.
#[macro_export]
macro_rules! check_eq {
    ($actual:expr, $expected:expr $(,)?) => {
        $crate::check_eq!($actual, $expected, "`{}`", stringify!($actual))
    };
    ($actual:expr, $expected:expr, $($subject:tt)+) => {
        $crate::__private::compare(&$actual, &$expected, || format!($($subject)+))?
    };
}

/// The value lies in the range.
#[macro_export]
macro_rules! check_within {
    ($actual:expr, $range:expr $(,)?) => {
        $crate::check_within!($actual, $range, "`{}`", stringify!($actual))
    };
    ($actual:expr, $range:expr, $($subject:tt)+) => {
        $crate::__private::expect_within(&$actual, &$range, || format!($($subject)+))?
    };
}

/// The text contains the part.
#[macro_export]
macro_rules! check_contains {
    ($text:expr, $part:expr $(,)?) => {
        match (&$text, &$part) {
            (text, part) => $crate::check!(
                text.contains(AsRef::<str>::as_ref(part)),
                "`{}` lacks {part:?}",
                stringify!($text)
            ),
        }
    };
}

/// A JVMTI call returns this error, or one of these: `check_err!(call, A | B)`.
#[macro_export]
macro_rules! check_err {
    ($result:expr, $($code:ident)|+ $(,)?) => {
        $crate::check_err!($result, $($code)|+, "`{}`", stringify!($result))
    };
    ($result:expr, $($code:ident)|+, $($subject:tt)+) => {
        $crate::__private::expect_code(
            $result.err(),
            &[$($crate::agent::Code::$code),+],
            || format!($($subject)+),
        )?
    };
}

/// The check behind `check_eq!`.
#[track_caller]
pub fn compare<A, E>(actual: &A, expected: &E, subject: impl FnOnce() -> String) -> Outcome
where
    A: PartialEq<E> + Debug + ?Sized,
    E: Debug + ?Sized,
{
    if actual == expected {
        return Ok(());
    }
    Err(Failure::check(format_args!("{} is {actual:?}, expected {expected:?}", subject())))
}

/// The check behind `check_within!`.
#[track_caller]
pub fn expect_within<T: PartialOrd + Debug>(
    actual: &T,
    range: &(impl RangeBounds<T> + Debug),
    subject: impl FnOnce() -> String,
) -> Outcome {
    if range.contains(actual) {
        return Ok(());
    }
    Err(Failure::check(format_args!("{} is {actual:?}, expected {range:?}", subject())))
}

/// The check behind `check_err!`: the call must have failed with one of the `expected` codes.
#[track_caller]
pub fn expect_code(
    error: Option<Error>,
    expected: &[Code],
    subject: impl FnOnce() -> String,
) -> Outcome {
    let happened = match error {
        Some(Error::Jvmti { code, .. }) if expected.contains(&code) => return Ok(()),
        Some(Error::Jvmti { code, .. }) => format!("returned {code:?}"),
        Some(other) => format!("gave no error code but: {other}"),
        None => "succeeded".to_owned(),
    };
    let expected: Vec<String> = expected.iter().map(|code| format!("{code:?}")).collect();
    Err(Failure::check(format_args!(
        "{} {happened}, expected {}",
        subject(),
        expected.join(" or ")
    )))
}
