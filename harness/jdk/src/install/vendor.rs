//! Reads what follows the numbers in a JDK's name: a vendor, or marks of one build.

/// SDKMAN's name for each vendor that a `release` file identifies, and how that file names it.
/// Oracle's three kinds of build all have one `IMPLEMENTOR`.
const VENDORS: [(&str, &str); 11] = [
    ("albba", "Alibaba"),
    ("amzn", "Amazon"),
    ("graalce", "GraalVM Community"),
    ("jbr", "JetBrains"),
    ("kona", "Tencent"),
    ("librca", "BellSoft"),
    ("ms", "Microsoft"),
    ("sapmchn", "SAP"),
    ("sem", "IBM"),
    ("tem", "Eclipse Adoptium"),
    ("zulu", "Azul"),
];
/// The keys of a `release` file whose values have the marks of a build.
const VERSION_KEYS: [&str; 4] =
    ["JAVA_RUNTIME_VERSION", "IMPLEMENTOR_VERSION", "FULL_VERSION", "SEMANTIC_VERSION"];

/// The words of a suffix or a name, in lower case: `7` and `lts` for `+7-LTS`.
pub(super) fn marks(text: &str) -> Vec<String> {
    let marks = text.split(['-', '+', '_', '~', ' ']).filter(|mark| !mark.is_empty());
    marks.map(str::to_lowercase).collect()
}

/// Any vendor may have a build number, early access or long-term support.
pub(super) fn is_vendor(mark: &str) -> bool {
    let is_build_number = mark.trim_start_matches('b').starts_with(|c: char| c.is_ascii_digit());
    !is_build_number && !["ea", "ga", "lts"].contains(&mark)
}

/// The marks that a JDK answers to, by the name of its folder and the text of its `release` file.
pub(super) fn marks_of(folder: &str, release: &str) -> Vec<String> {
    let value = |key: &str| {
        let mut values = release.lines().filter_map(|it| it.strip_prefix(key)?.strip_prefix('='));
        values.next().unwrap_or_default().trim_matches('"')
    };
    let vendor = VENDORS.iter().find(|(_, name)| value("IMPLEMENTOR").starts_with(name));
    let texts = VERSION_KEYS.map(value).into_iter().chain([folder]).chain(vendor.map(|it| it.0));
    texts.flat_map(marks).collect()
}
