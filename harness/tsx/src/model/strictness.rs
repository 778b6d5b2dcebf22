//! Chooses which doubtful instructions abort a transaction.

/// How to take the instructions on which Intel says that a CPU may abort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strictness {
    /// They run, as far as the supervisor can undo them.
    Lenient,
    /// As on an Emerald Rapids Xeon. Each listed instruction that was tried there aborts, so the
    /// rest of the list does too.
    #[default]
    Measured,
    /// They all abort.
    Strict,
}

impl Strictness {
    /// The variable from which the supervisor takes the [name](Self::name).
    pub const VARIABLE: &str = "JVM_CONFORM_TSX_MODEL";

    /// Each with its name, in the order of the variants.
    pub const NAMES: [(&str, Self); 3] =
        [("lenient", Self::Lenient), ("measured", Self::Measured), ("strict", Self::Strict)];

    /// Its spelling in [`Strictness::VARIABLE`].
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// Reads [`Strictness::VARIABLE`]. A missing or unknown name gives the default.
    pub fn from_environment() -> Self {
        let wanted = std::env::var(Self::VARIABLE).unwrap_or_default();
        Self::NAMES.iter().find(|(name, _)| *name == wanted).map_or_else(Self::default, |it| it.1)
    }
}
