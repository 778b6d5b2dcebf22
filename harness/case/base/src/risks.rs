//! Calls whose outcome a specification leaves open, so that even a crash breaks no promise.

use crate::Vm;
use crate::agent::journal::{self, Kind};
use crate::agent::{Code, Error, Result};
use crate::protocol::{RISK_FACT, SPARED_VARIABLE};

/// Observes whether a JVMTI call returns an error that a JVM need not detect:
/// `observe_err!(vm, call, A | B)`, with an optional key. Gives whether it did.
#[macro_export]
macro_rules! observe_err {
    ($vm:expr, $result:expr, $($code:ident)|+ $(,)?) => {
        $crate::observe_err!($vm, $result, $($code)|+, "{}", stringify!($result))
    };
    ($vm:expr, $result:expr, $($code:ident)|+, $($key:tt)+) => {
        $vm.observe_error(&format!($($key)+), &[$($crate::agent::Code::$code),+], || $result)
    };
}

impl Vm {
    /// Makes a call that the JVM need not survive. If it crashes in it, that is observed under
    /// `key` and the case starts over, with `None` in place of this call.
    pub fn at_own_risk<T>(&self, key: &str, call: impl FnOnce() -> T) -> Option<T> {
        let key = one_line(key);
        if std::env::var(SPARED_VARIABLE).is_ok_and(|keys| keys.lines().any(|it| it == key)) {
            return None;
        }
        journal::record(Kind::Fact, format_args!("{RISK_FACT}{key}"));
        let result = call();
        journal::record(Kind::Fact, RISK_FACT);
        Some(result)
    }

    /// What [`observe_err!`] calls.
    pub fn observe_error<T>(
        &self,
        key: &str,
        listed: &[Code],
        call: impl FnOnce() -> Result<T>,
    ) -> bool {
        let Some(result) = self.at_own_risk(key, call) else { return false };
        let code = result.err().as_ref().and_then(Error::code);
        let answer = code.map_or("not detected".to_owned(), |code| format!("{code:?}"));
        self.observe(&one_line(key), answer);
        code.is_some_and(|code| listed.contains(&code))
    }
}

/// The journal parts a key from its value at the first ` = `.
fn one_line(key: &str) -> String {
    key.split_whitespace().collect::<Vec<_>>().join(" ").replace(" = ", "=")
}
