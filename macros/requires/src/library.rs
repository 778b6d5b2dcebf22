//! Requirements that are met by fetching jars.

/// Jars from Maven, which a case or a guest gets by requiring `library.NAME`.
#[derive(Debug, PartialEq, Eq)]
pub struct Library {
    /// The `NAME` of `library.NAME`.
    pub name: &'static str,
    /// What the jars need of a JDK, as a requirement.
    pub requires: &'static str,
    /// The class path of the guests. Maven adds no dependencies to it.
    pub jars: &'static [Artifact],
    /// The annotation processors that the guests are compiled with.
    pub processors: &'static [Artifact],
}

/// One jar, pinned by its hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Artifact {
    /// Maven's `groupId`.
    pub group: &'static str,
    /// Maven's `artifactId`.
    pub name: &'static str,
    /// One exact version, not a range.
    pub version: &'static str,
    /// The SHA-256 hash of the jar, in hexadecimal.
    pub sha256: &'static str,
}

impl Library {
    /// All that has to be fetched for it.
    pub fn artifacts(&self) -> Vec<Artifact> {
        [self.processors, self.jars].concat()
    }

    /// Whether a requirement means it by this capability. The name may stand bare where the
    /// language knows it so.
    pub fn is_named(&self, capability: &str) -> bool {
        capability.strip_prefix(LIBRARY_FAMILY).unwrap_or(capability) == self.name
    }
}

impl Artifact {
    /// The jar's name in a Maven repository: `name-version.jar`.
    pub fn file_name(&self) -> String {
        format!("{}-{}.jar", self.name, self.version)
    }
}

/// The prefix of the capabilities that name a [`Library`].
pub const LIBRARY_FAMILY: &str = "library.";
