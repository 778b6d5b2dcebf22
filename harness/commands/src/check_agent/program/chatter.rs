//! Takes the lines out of stderr that are about agents, and so may come and go with one.

use crate::check_agent::side::agent_file;
use jvm_conform_classfile::{Damage, Listener, Scan};
use memchr::memmem::Finder;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// How the JDK's warnings about agents, reflection, `Unsafe` and native access start. A logger may
/// write `WARNING:` too, so that alone will not do.
const JDK_WARNINGS: [&str; 17] = [
    "A Java agent has been loaded dynamically",
    "A JVM TI agent has been loaded dynamically",
    "If a serviceability tool is",
    "Dynamic loading of agents",
    "An illegal reflective access operation",
    "Illegal reflective access by",
    "All illegal access operations",
    "Use --illegal-access=",
    "Please consider reporting this to the maintainers of",
    "A terminally deprecated method in",
    "sun.misc.Unsafe::",
    "A restricted method in",
    "A native method in",
    "java.lang.System::",
    "java.lang.Runtime::",
    "Use --enable-native-access=",
    "Restricted methods will be blocked",
];
const ABOUT_SHARING: &str = " VM warning: Sharing is only supported for boot loader classes";
/// A line is the agent's own message if its jar has this many of the line's first bytes.
const OPENING: usize = 40;
const MOST_OPENINGS: usize = 50;

/// Sorts the lines of stderr.
pub struct Chatter {
    jars: Vec<PathBuf>,
    /// How the messages start that the agent's code prints if it is used as a library, as Mockito's
    /// does. It is filled from the first run, which has no agent.
    own_openings: Option<Vec<Vec<u8>>>,
    /// What was taken out without the agent, and with it.
    taken: [BTreeSet<String>; 2],
}

struct Silent;

impl Listener for Silent {
    fn class(&self, _: &str) {}
    fn damage(&self, _: &str, _: &Damage) {}
    fn note(&self, _: &str, _: &str) {}
}

fn is_the_jdks(line: &str) -> bool {
    let text = line.strip_prefix("WARNING: ").unwrap_or_default();
    JDK_WARNINGS.iter().any(|it| text.starts_with(it)) || line.contains(ABOUT_SHARING)
}

/// Those openings of the lines that some class in the jars has.
fn openings_in(jars: &[PathBuf], text: &str) -> Vec<Vec<u8>> {
    let openings =
        text.lines().filter(|it| !is_the_jdks(it)).filter_map(|it| it.as_bytes().get(..OPENING));
    let mut unseen = Vec::from_iter(
        BTreeSet::from_iter(openings).into_iter().take(MOST_OPENINGS).map(Finder::new),
    );
    let (mut scan, mut found) = (Scan::default(), Vec::new());
    scan.inputs.extend(jars.iter().filter(|_| !unseen.is_empty()).cloned());
    scan.each_class(&Silent, |class| {
        found.extend(
            unseen.extract_if(.., |it| it.find(class).is_some()).map(|it| it.needle().to_vec()),
        );
    });
    found
}

impl Chatter {
    pub fn new(agents: &[String]) -> Self {
        let jars =
            agents.iter().filter(|it| it.starts_with("-javaagent:")).map(|it| agent_file(it));
        Self {
            jars: jars.map(PathBuf::from).collect(),
            own_openings: None,
            taken: Default::default(),
        }
    }

    /// What is left of one run's stderr.
    pub fn filter(&mut self, has_agent: bool, stderr: &str) -> String {
        let own = self.own_openings.get_or_insert_with(|| openings_in(&self.jars, stderr));
        let is_chatter =
            |line: &&str| is_the_jdks(line) || own.iter().any(|it| line.as_bytes().starts_with(it));
        let (taken, kept): (Vec<_>, Vec<_>) = stderr.split_inclusive('\n').partition(is_chatter);
        self.taken[usize::from(has_agent)].extend(taken.iter().map(|it| it.trim_end().to_owned()));
        kept.concat()
    }

    /// Those that come only without the agent, after a `-`, or only with it, after a `+`.
    pub fn differences(&self) -> Vec<String> {
        let [without, with] = &self.taken;
        let gone = without.difference(with).map(|line| format!("-{line}"));
        gone.chain(with.difference(without).map(|line| format!("+{line}"))).collect()
    }
}
