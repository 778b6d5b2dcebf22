//! Requirements, and whether a JVM meets them.

use crate::Version;
use std::cmp::Ordering;
use std::fmt;

/// A parsed requirement. Make one with [`str::parse`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Requirement {
    /// A name such as `gc.g1`, which holds if the JVM has that capability.
    Capability(String),
    /// A bound on the version, such as `jdk >= 17`.
    Jdk(Comparison, Version),
    /// `!a`, which holds if `a` does not.
    Not(Box<Requirement>),
    /// `a & b`, which holds if each part does.
    All(Vec<Requirement>),
    /// `a | b`, which holds if some part does.
    Any(Vec<Requirement>),
}

/// How the JDK's version has to compare with a bound, in the parts that the bound has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `==`
    Equal,
    /// `!=`
    Unequal,
    /// `>=`
    AtLeast,
    /// `>`
    Greater,
}

/// What a requirement is held against.
pub trait Facts {
    /// The version that `jdk` stands for.
    fn version(&self) -> &Version;

    /// Why the capability is missing, or `None` if it is there.
    fn lacks(&self, capability: &str) -> Option<String>;
}

impl Comparison {
    /// Longer symbols come first, so that the first prefix that matches is the right one.
    pub(crate) const SYMBOLS: [(&str, Self); 6] = [
        ("<=", Self::AtMost),
        (">=", Self::AtLeast),
        ("==", Self::Equal),
        ("!=", Self::Unequal),
        ("<", Self::Less),
        (">", Self::Greater),
    ];

    fn accepts(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::AtLeast => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }
}

impl Requirement {
    /// Whether the facts meet it. [`Requirement::unmet`] also says why not.
    pub fn holds(&self, facts: &dyn Facts) -> bool {
        self.unmet(facts).is_none()
    }

    /// The first part that does not hold and why, or `None` if the whole holds.
    pub fn unmet(&self, facts: &dyn Facts) -> Option<String> {
        match self {
            Self::Capability(name) => facts.lacks(name).map(|why| format!("{name}: {why}")),
            Self::Jdk(comparison, bound) => {
                let order = facts.version().compare_with_bound(bound);
                (!comparison.accepts(order)).then(|| self.to_string())
            }
            Self::Not(inner) => inner.holds(facts).then(|| self.to_string()),
            Self::All(parts) => parts.iter().find_map(|part| part.unmet(facts)),
            Self::Any(parts) => {
                let reasons: Option<Vec<String>> = parts.iter().map(|p| p.unmet(facts)).collect();
                reasons.map(|reasons| reasons.join(", or "))
            }
        }
    }

    /// The capabilities among the parts that must all hold.
    pub fn demanded(&self) -> Vec<&str> {
        match self {
            Self::Capability(name) => vec![name],
            Self::All(parts) => parts.iter().flat_map(Self::demanded).collect(),
            Self::Jdk(..) | Self::Not(_) | Self::Any(_) => Vec::new(),
        }
    }

    /// Each version that it compares with.
    pub fn bounds(&self) -> Vec<&Version> {
        match self {
            Self::Capability(_) => Vec::new(),
            Self::Jdk(_, bound) => vec![bound],
            Self::Not(inner) => inner.bounds(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::bounds).collect(),
        }
    }

    fn as_operand(&self) -> String {
        match self {
            Self::All(_) | Self::Any(_) => format!("({self})"),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let join = |parts: &[Self], operator: &str| {
            parts.iter().map(Self::as_operand).collect::<Vec<_>>().join(operator)
        };
        match self {
            Self::Capability(name) => f.write_str(name),
            Self::Jdk(comparison, bound) => {
                let symbol = Comparison::SYMBOLS.iter().find(|(_, known)| known == comparison);
                write!(f, "jdk {} {bound}", symbol.expect("each comparison has a symbol").0)
            }
            Self::Not(inner) => write!(f, "!{}", inner.as_operand()),
            Self::All(parts) => f.write_str(&join(parts, " & ")),
            Self::Any(parts) => f.write_str(&join(parts, " | ")),
        }
    }
}
