//! JDK versions, and how they compare with bounds.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

/// A JDK version, with as many parts as were written. JDK 8's `1.8.0_472` is `8.0.472`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(Vec<u32>);

impl Version {
    /// No bound beyond this is worth walking up to.
    pub const LAST_RELEASE: u32 = 999;

    /// A bare feature release, such as 17, which as a bound stands for all its builds.
    pub fn of_release(release: u32) -> Self {
        Self(vec![release])
    }

    /// Whether it names a feature release and no build of it.
    pub fn is_bare(&self) -> bool {
        self.0.len() == 1
    }

    /// With just three parts, since a patch belongs to its update.
    #[must_use]
    pub fn update(&self) -> Self {
        Self(self.with_update().0[..3].to_vec())
    }

    /// The first version that is greater than this as a bound.
    #[must_use]
    pub fn successor(&self) -> Self {
        let mut parts = self.0.clone();
        parts.last_mut().into_iter().for_each(|last| *last = last.saturating_add(1));
        Self(parts)
    }

    /// Reads the `java.version` property: `1.8.0_472`, `17.0.18-internal`, `26-ea`.
    pub fn from_property(text: &str) -> Option<Self> {
        let numbers = text.split(['-', '+']).next()?;
        let numbers = numbers.strip_prefix("1.").unwrap_or(numbers);
        numbers.replace('_', ".").parse().ok()
    }

    /// The feature release: 17 for 17.0.18.
    pub fn release(&self) -> u32 {
        self.0[0]
    }

    /// With at least three parts, so that 21 names the first build of 21 and no later one.
    #[must_use]
    pub fn with_update(&self) -> Self {
        let mut parts = self.0.clone();
        parts.resize(parts.len().max(3), 0);
        Self(parts)
    }

    /// Compares only the parts that `bound` has, so 17.0.18 equals the bound 17.
    pub fn compare_with_bound(&self, bound: &Self) -> Ordering {
        let padded = self.0.iter().copied().chain(std::iter::repeat(0));
        padded.take(bound.0.len()).cmp(bound.0.iter().copied())
    }
}

impl FromStr for Version {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split('.').map(str::parse).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.iter().map(u32::to_string).collect::<Vec<_>>().join("."))
    }
}
