//! The user's `--vm-option`s, and the cases that they contradict.

use jvm_conform_base::Collector;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// JVM options, in the order of the command line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct VmOptions(pub Vec<String>);

/// An option as a name and a value, so that two spellings of one setting compare equal.
pub struct Setting<'a> {
    written: &'a str,
    /// What is set, such as `MaxHeapSize` for both `-Xmx` and `-XX:MaxHeapSize`.
    pub name: &'a str,
    /// What it is set to, which is `+` or `-` for a boolean flag.
    pub value: &'a str,
}

/// How a reason names the source of an option.
pub const USER: &str = "--vm-option";

const MODE: &str = "execution mode";
const COLLECTOR: &str = "collector";
const SHORT_FORMS: [(&str, &str); 7] = [
    ("-Xgcpolicy:", COLLECTOR),
    ("-Xmx", "MaxHeapSize"),
    ("-Xms", "InitialHeapSize"),
    ("-Xmn", "NewSize"),
    ("-Xss", "ThreadStackSize"),
    ("-Xshare:", "class sharing"),
    ("-Xlog:async", "asynchronous logging"),
];
const SWITCHES: [(&str, &str); 7] = [
    ("-Xrs", "-XX:+ReduceSignalUsage"),
    ("-Xbatch", "-XX:-BackgroundCompilation"),
    ("-Xcheck:jni", "-XX:+CheckJNICalls"),
    ("-Xnoclassgc", "-XX:-ClassUnloading"),
    ("-noverify", "-XX:-BytecodeVerificationRemote"),
    ("-Xverify:none", "-XX:-BytecodeVerificationRemote"),
    ("-Xverify:all", "-XX:+BytecodeVerificationLocal"),
];
/// Pairs of sizes of which the first must not exceed the second.
const ORDERED_SIZES: [(&str, &str); 5] = [
    ("InitialHeapSize", "MaxHeapSize"),
    ("MinHeapSize", "InitialHeapSize"),
    ("MinHeapSize", "MaxHeapSize"),
    ("NewSize", "MaxHeapSize"),
    ("MaxNewSize", "MaxHeapSize"),
];

impl<'a> Setting<'a> {
    /// `None` for an option that sets no single value, such as `-XX:CompileCommand`.
    pub fn parse(written: &'a str) -> Option<Self> {
        let setting = |name, value| Some(Self { written, name, value });
        let long = SWITCHES.iter().find(|(short, _)| *short == written).map_or(written, |it| it.1);
        if let Some(flag) = long.strip_prefix("-XX:") {
            return match flag.split_at_checked(1)? {
                ("+", name) if Collector::ALL.iter().any(|gc| gc.flag_name() == name) => {
                    setting(COLLECTOR, name)
                }
                (sign @ ("+" | "-"), name) => setting(name, sign),
                // Each of these adds to the ones before.
                _ if flag.starts_with("CompileCommand=") => None,
                _ => flag.split_once('=').and_then(|(name, value)| setting(name, value)),
            };
        }
        if matches!(written, "-Xint" | "-Xcomp" | "-Xmixed") {
            return setting(MODE, written);
        }
        if written.starts_with("-D") {
            return written.split_once('=').and_then(|(name, value)| setting(name, value));
        }
        SHORT_FORMS.iter().find_map(|(prefix, name)| setting(name, written.strip_prefix(prefix)?))
    }

    fn number(&self) -> Option<u64> {
        let unit = self.value.chars().last()?.to_ascii_lowercase();
        match "kmgt".find(unit) {
            Some(power) => self.value[..self.value.len() - 1]
                .parse::<u64>()
                .ok()?
                .checked_mul(1024 << (10 * power)),
            None => self.value.parse().ok(),
        }
    }

    fn exceeds(&self, other: &Self) -> bool {
        ORDERED_SIZES.contains(&(self.name, other.name)) && self.number() > other.number()
    }

    fn switches_off(&self, other: &Self) -> bool {
        other.name == COLLECTOR && (self.name, self.value) == (other.value, "-")
    }

    fn contradicts(&self, other: &Self) -> bool {
        let same_value =
            self.value == other.value || self.number().is_some() && self.number() == other.number();
        self.name == other.name && !same_value
            || [(self, other), (other, self)].iter().any(|(a, b)| a.exceeds(b) || a.switches_off(b))
    }

    fn takes_away(&self, capability: &str) -> bool {
        let collector = Collector::of_any_jvm().find(|gc| gc.capability() == capability);
        match (capability, self.name, self.value) {
            ("rtm" | "rtm.software", ..) => self.takes_away("compiler.c2"),
            ("gc.reclaims", COLLECTOR, name) => {
                Collector::of_any_jvm().any(|gc| !gc.reclaims() && gc.flag_name() == name)
            }
            ("jvmti.can_generate_sampled_object_alloc_events", COLLECTOR, name) => {
                Collector::of_any_jvm().any(|gc| !gc.allows_sampling() && gc.flag_name() == name)
            }
            (_, COLLECTOR, name) => collector.is_some_and(|gc| gc.flag_name() != name),
            (_, MODE, "-Xint") | (_, "UseCompiler", "-") => capability.starts_with("compiler."),
            ("compiler.c1", "TieredCompilation", "-")
            | ("compiler.c1", "TieredStopAtLevel", "0")
            | ("compiler.c1", "CompilationMode", "high-only")
            | ("compiler.c2" | "compiler.graal", "CompilationMode", "quick-only")
            | ("compiler.c2", "UseJVMCICompiler" | "UseGraalJIT", "+")
            | ("compiler.graal", "UseJVMCICompiler", "-")
            | ("compiler.c2", "NeverActAsServerClassMachine", "+")
            | ("compiler.c2" | "compiler.graal", "TieredStopAtLevel", "0" | "1" | "2" | "3") => {
                true
            }
            (_, name, "-") => collector.is_some_and(|gc| gc.flag_name() == name),
            _ => false,
        }
    }
}

/// The value of each flag in this output of `-XX:+PrintFlagsFinal`.
pub(crate) fn flag_values(table: &str) -> BTreeMap<&str, &str> {
    let rows = table.lines().map(|row| Vec::from_iter(row.split_whitespace().take(4)));
    let flags = rows.filter_map(|words| match words[..] {
        [_, name, "=" | ":=", value] => Some((name, value)),
        _ => None,
    });
    flags.collect()
}

impl VmOptions {
    /// The settings in force: of two with one name, the JVM takes the later.
    fn settings(&self) -> Vec<Setting<'_>> {
        let mut settings: Vec<Setting> = Vec::new();
        for setting in self.0.iter().filter_map(|option| Setting::parse(option)) {
            settings.retain(|earlier| earlier.name != setting.name);
            settings.push(setting);
        }
        settings
    }

    /// Whether the option is among them. `-XX:Name` and `-Xms` stand for any value, and any other
    /// that sets no value for each option that starts so.
    pub fn have(&self, option: &str) -> bool {
        let (name, value) = match (Setting::parse(option), option.strip_prefix("-XX:")) {
            (Some(setting), _) => (setting.name, setting.value),
            (None, name) => (name.unwrap_or(option), ""),
        };
        let is_it = |it: &Setting| it.name == name && (value.is_empty() || it.value == value);
        let continues = |own: &String| {
            own.strip_prefix(option).is_some_and(|rest| !rest.starts_with(char::is_uppercase))
        };
        self.settings().iter().any(is_it) || value.is_empty() && self.0.iter().any(continues)
    }

    /// The first whose value is not in this output of `-XX:+PrintFlagsFinal`.
    pub fn overruled_in(&self, table: &str) -> Option<&str> {
        let table = flag_values(table);
        let is_overruled = |setting: &Setting| {
            let (name, value) = match (setting.name, setting.value) {
                (COLLECTOR, name) | (name, "+") => (name, "true"),
                (name, "-") => (name, "false"),
                (name, number) if number.parse::<u64>().is_ok() => (name, number),
                _ => return false,
            };
            table.get(name) != Some(&value)
        };
        self.settings().into_iter().find(is_overruled).map(|setting| setting.written)
    }

    /// The option that rules a capability out.
    pub fn takes_away(&self, capability: &str, source: &str) -> Option<String> {
        let culprit = self.settings().into_iter().find(|setting| setting.takes_away(capability))?;
        Some(format!("{source} {} rules it out", culprit.written))
    }

    /// The option that goes against a setting of the case, or changes a default that it checks.
    pub fn contradiction(
        &self,
        settings: &[Setting],
        defaults: &[&str],
        source: &str,
    ) -> Option<String> {
        self.settings().into_iter().find_map(|option| {
            let written = option.written;
            if let Some(flag) = settings.iter().find(|flag| flag.contradicts(&option)) {
                return Some(format!("{source} {written} contradicts the case's {}", flag.written));
            }
            defaults
                .contains(&option.name)
                .then(|| format!("{source} {written} sets the flag that the case checks"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options(line: &str) -> VmOptions {
        VmOptions(line.split(' ').map(str::to_owned).collect())
    }

    fn contradicts(line: &str, flag: &str) -> bool {
        let own = Setting::parse(flag);
        let default = Some("RTMRetryCount").filter(|it| own.iter().all(|own| own.name != *it));
        options(line).contradiction(own.as_slice(), default.as_slice(), USER).is_some()
    }

    #[test]
    fn opposite_settings_contradict() {
        for (option, flag) in [
            ("-XX:+UseSerialGC", "-XX:+UseG1GC"),
            ("-XX:-UseG1GC", "-XX:+UseG1GC"),
            ("-XX:-UseTLAB", "-XX:+UseTLAB"),
            ("-Xint", "-Xcomp"),
            ("-Xnoclassgc", "-XX:+ClassUnloading"),
            ("-XX:MaxHeapSize=1g", "-Xmx64m"),
            ("-Xms1g", "-Xmx64m"),
            ("-Xmx8m", "-Xmn16m"),
            ("-XX:MaxNewSize=256m", "-Xmx64m"),
            ("-Da=1", "-Da=2"),
            ("-XX:RTMRetryCount=1", "-Xint"),
        ] {
            assert!(contradicts(option, flag), "{option} {flag}");
        }
    }

    #[test]
    fn equal_and_unrelated_settings_do_not() {
        for (option, flag) in [
            ("-XX:+UseG1GC", "-XX:+UseG1GC"),
            ("-XX:MaxHeapSize=65536K", "-Xmx64m"),
            ("-Xms8m", "-Xmx64m"),
            ("-XX:-UseTLAB -XX:+UseTLAB", "-XX:+UseTLAB"),
            ("-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,A.b"),
            ("-XX:RTMRetryCount=1", "-XX:RTMRetryCount=1"),
            ("-XX:é -XX: -Xmx", "-Xint"),
        ] {
            assert!(!contradicts(option, flag), "{option} {flag}");
        }
    }

    #[test]
    fn an_option_is_found_in_any_spelling_unless_a_later_one_undoes_it() {
        let line = options(
            "-Xms1g -XX:+CheckJNICalls -XX:-UseTLAB -XX:+UseTLAB -Xloggc:a -Dx -XX:AOTCacheOutput=a",
        );
        for present in
            ["-Xms", "-XX:InitialHeapSize", "-Xcheck:jni", "-XX:+UseTLAB", "-Xlog", "-Dx"]
        {
            assert!(line.have(present), "{present}");
        }
        for absent in ["-XX:-UseTLAB", "-Xms2g", "-Xmx", "-XX:AOTCache"] {
            assert!(!line.have(absent), "{absent}");
        }
    }

    #[test]
    fn options_take_capabilities_away() {
        for (option, lost, kept) in [
            ("-XX:+UseSerialGC", "gc.g1", "gc.serial"),
            ("-XX:+UseEpsilonGC", "gc.reclaims", "gc.epsilon"),
            ("-XX:TieredStopAtLevel=1", "compiler.c2", "compiler.c1"),
            ("-Xint", "compiler.c1", "jvmti"),
            ("-Xint", "compiler.j9", "jvmti"),
            ("-Xgcpolicy:nogc", "gc.reclaims", "gc.nogc"),
            ("-Xgcpolicy:balanced", "gc.gencon", "gc.balanced"),
            ("-XX:TieredStopAtLevel=1", "rtm", "cpu.rtm"),
        ] {
            assert!(options(option).takes_away(lost, USER).unwrap().contains(option));
            assert_eq!(options(option).takes_away(kept, USER), None);
        }
    }
}
