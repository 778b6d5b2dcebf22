//! What can be wrong with an input, and who hears of it.

use std::fmt;

/// What is wrong with a class or an archive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage(String);

impl Damage {
    #[cold]
    pub(crate) fn new(what: impl fmt::Display) -> Self {
        Self(what.to_string())
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Damage {}

impl From<noak::error::DecodeError> for Damage {
    fn from(error: noak::error::DecodeError) -> Self {
        Self::new(format_args!("damaged class: {error}"))
    }
}

impl From<std::io::Error> for Damage {
    fn from(error: std::io::Error) -> Self {
        Self::new(error)
    }
}

#[cfg(feature = "inputs")]
impl From<rawzip::Error> for Damage {
    fn from(error: rawzip::Error) -> Self {
        Self::new(format_args!("damaged archive: {error}"))
    }
}

/// Hears what happens during a scan, from any thread. A place is a path, with `!/` before the
/// name of an entry in an archive.
pub trait Listener: Sync {
    /// A class is about to be counted.
    fn class(&self, name: &str);

    /// Something was left out because it is damaged or past a limit.
    fn damage(&self, place: &str, damage: &Damage);

    /// Something was left out on purpose.
    fn note(&self, place: &str, note: &str);
}
