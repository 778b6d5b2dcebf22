//! Makes the scenario of a seed: a few topics, called from a few places.

use super::occasion::{ACTORS, NATIVE, SOURCES, Source};
use super::plan::{SWITCH, VIRTUAL, parameters_of, row};
use super::suspension::Suspension;
use super::topics::*;
use super::values::{EXTENSION_EVENTS, Kind, Value};
use jvm_conform_case::prelude::*;
use jvm_conform_case::{Random, Scenario, Step};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// Bugs lie where two features meet. With more topics, each would get too few calls.
const BROAD: Breadth = Breadth {
    other_topics: 1..=3,
    functions: 3..=6,
    events: 1..=4,
    other_events: 1..=2,
    is_thorough: false,
    is_per_thread: false,
};
/// A race in a narrow window needs few operations, so that each is made thousands of times.
const NARROW: Breadth = Breadth {
    other_topics: 0..=0,
    functions: 1..=3,
    events: 1..=2,
    other_events: 0..=0,
    is_thorough: false,
    is_per_thread: false,
};
/// A bug of one value or one place is rarely met by chance, so this has all that its topic has.
const THOROUGH: Breadth = Breadth {
    other_topics: 0..=0,
    functions: ALL,
    events: ALL,
    other_events: 0..=0,
    is_thorough: true,
    is_per_thread: false,
};
/// An event of each call or instruction, once it is on for all threads, leaves the program no time
/// for anything else. So this has those only for a worker and its carrier, while threads mount.
const PER_THREAD: Breadth = Breadth { is_per_thread: true, ..THOROUGH };
const FLOODS: [&str; 3] = ["SingleStep", "MethodEntry", "MethodExit"];
const ALL: RangeInclusive<usize> = usize::MAX..=usize::MAX;
/// How many virtual threads do nothing but yield. With more than there are carriers, each yield
/// mounts another one.
const YIELDERS: [usize; 2] = [2, 8];
/// The chance, in percent, that an actor or a callback of the function's own topic calls it, and that
/// any other place does.
const DENSITY: (u32, u32) = (80, 30);
/// The chance, in percent, that an actor's call is at times left out, and that a callback's is. The
/// thread sees only the state in which a callback ends, so that state must vary.
const TURNS: (u32, u32) = (50, 85);
/// A scenario still fits on two screens, and shrinks in a minute.
const MOST_CALLS: usize = 90;

const COMPILERS: [(&str, &[&str]); 4] = [
    ("compiler.c1", &["-Xbatch", "-XX:TieredStopAtLevel=1"]),
    (
        Tier::ANY_TOP,
        &[
            "-Xbatch",
            "-XX:-TieredCompilation",
            "-XX:CompileThreshold=100",
            "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=compileonly,generated/*.*",
            "-XX:CompileCommand=compileonly,java/lang/Object.<init>",
        ],
    ),
    ("compiler.c1", &["-XX:TieredStopAtLevel=1"]),
    (Tier::ANY_TOP, &[]),
];

/// How many features a scenario has. The functions and events are counted for each topic.
#[derive(Clone)]
struct Breadth {
    other_topics: RangeInclusive<usize>,
    functions: RangeInclusive<usize>,
    events: RangeInclusive<usize>,
    other_events: RangeInclusive<usize>,
    /// Whether each place calls each function with each value, and each event is switched for all threads.
    is_thorough: bool,
    /// Whether the [`FLOODS`] are switched only for single threads, and virtual threads take part.
    is_per_thread: bool,
}

struct Builder<'a> {
    random: &'a mut Random,
    jvm: &'a Jvm,
    breadth: Breadth,
    has_virtual_threads: bool,
    /// The events of this scenario.
    sources: Vec<&'static Source>,
    extension_events: Vec<&'static str>,
}

pub fn scenario(random: &mut Random, jvm: &Jvm) -> Outcome<Scenario> {
    let offers_them = jvm.has("jvmti.can_support_virtual_threads");
    let has_virtual_threads = offers_them && random.percent(60);
    let mut topics = vec![random.in_turn(TOPICS)];
    let breadth = random.in_turn(&[THOROUGH, PER_THREAD, BROAD, NARROW]);
    let has_virtual_threads = has_virtual_threads || offers_them && breadth.is_per_thread;
    topics.extend(random.some(TOPICS, breadth.other_topics.clone()));
    let (sources, extension_events) = Default::default();
    let mut builder =
        Builder { random, jvm, breadth, has_virtual_threads, sources, extension_events };
    let mut steps = builder.settings(&topics);
    builder.choose_sources(&topics);
    steps.extend(builder.switches());
    steps.extend(builder.calls(&topics));
    Ok(Scenario { steps })
}

impl Builder<'_> {
    fn offers(&self, capability: &str) -> bool {
        self.jvm.has(&format!("jvmti.{capability}"))
            && (self.has_virtual_threads || capability != "can_support_virtual_threads")
    }

    fn is_likely(&mut self, percent: u32) -> bool {
        self.breadth.is_thorough || self.random.percent(percent)
    }

    fn some<T: Clone>(&mut self, items: &[T], count: RangeInclusive<usize>) -> Vec<T> {
        self.random.some(items, if self.breadth.is_thorough { ALL } else { count })
    }

    fn on_any_threads(&mut self, kinds: Vec<&str>) -> Vec<String> {
        // A virtual thread's stack is so deep that with events a single overflow takes minutes.
        let mut is_virtual =
            |kind| self.has_virtual_threads && kind != "overflow" && self.random.percent(60);
        kinds
            .into_iter()
            .map(|kind| format!("{}{kind}", if is_virtual(kind) { VIRTUAL } else { "" }))
            .collect()
    }

    fn settings(&mut self, topics: &[Topic]) -> Vec<Step> {
        let (requirement, flags) = self.random.pick(&COMPILERS);
        let mut steps =
            Vec::from_iter(flags.iter().filter(|_| self.jvm.has(requirement)).map(Step::new));
        let collector = self.random.pick(&Collector::reclaiming_on(self.jvm));
        let is_fit = self.jvm.has(&collector.capability()) && collector.allows_sampling();
        if self.random.percent(50) && is_fit {
            steps.extend(collector.flags().iter().map(Step::new).chain([Step::new("-Xmx128m")]));
        }
        let mut work = self.random.some(&[PUPPET_WORK, LIBRARY_WORK].concat(), 1..=2);
        for topic in topics {
            work.extend(self.some(&Vec::from_iter(topic.work.split_whitespace()), 1..=3));
        }
        // Mounting and unmounting meets every feature.
        let mounting =
            self.has_virtual_threads && (self.random.percent(60) || self.breadth.is_per_thread);
        let mut work = self.on_any_threads(work);
        work.extend(vec![
            format!("{VIRTUAL}yields");
            if mounting { self.random.pick(&YIELDERS) } else { 0 }
        ]);
        let poses = self.random.some(POSES, 0..=4);
        steps.push(Step::new("work").with_each("kind", work));
        steps.push(Step::new("pose").with_each("kind", self.on_any_threads(poses)));
        steps.push(Step::new("play").with("milliseconds", self.random.pick(&[100, 150, 300])));
        let supports = if self.has_virtual_threads { 85 } else { 0 };
        for (name, chance) in
            [("support-virtual-threads", supports), ("no-debug-info", 30), ("audit-halfway", 5)]
        {
            steps.extend(self.random.percent(chance).then(|| Step::new(name)));
        }
        steps
    }

    fn choose_sources(&mut self, topics: &[Topic]) {
        let all = Vec::from_iter(SOURCES.iter().map(|source| source.kind.name));
        let mut names = self.random.some(&all, self.breadth.other_events.clone());
        for topic in topics {
            let events = Vec::from_iter(topic.events.split_whitespace());
            names.extend(self.random.some(&events, self.breadth.events.clone()));
        }
        let is_usable = |source: &&Source| {
            names.contains(&source.kind.name)
                && source.kind.since <= self.jvm.release()
                && source.kind.capability.is_none_or(|capability| self.offers(capability))
        };
        self.sources = SOURCES.iter().filter(is_usable).collect();
        let is_offered =
            |name: &str| name == "ClassUnload" || self.offers("can_support_virtual_threads");
        let extensions = EXTENSION_EVENTS.into_iter().map(|(name, _)| name);
        let extensions = extensions.filter(|_| self.jvm.has("vm.hotspot"));
        self.extension_events =
            extensions.filter(|it| names.contains(it) && is_offered(it)).collect();
    }

    fn event_names(&self) -> Vec<&'static str> {
        let standard = self.sources.iter().map(|source| source.kind.name);
        standard.chain(self.extension_events.iter().copied()).collect()
    }

    /// Each event is switched on, and some are switched off again.
    fn switches(&mut self) -> Vec<Step> {
        let mut steps = Vec::new();
        for name in &self.extension_events {
            let step = Step::new("SetExtensionEventCallback").with("by", ACTORS[0]);
            steps.push(step.with("extension_event_index", name));
        }
        for name in self.event_names() {
            let step = self.call(SWITCH, ACTORS[0]).with("event_type", name);
            let for_all = step.clone().with("event_thread", "null").with_each("while", [""; 0]);
            // The workers have most of the events, and share their state with their carriers.
            let busy = &["worker", "carrier"][..1 + usize::from(self.has_virtual_threads)];
            let threads = step.values("event_thread").iter().map(String::as_str);
            let threads = BTreeSet::from_iter(threads.chain(busy.iter().copied()));
            let step = match self.random.u32(..100) {
                _ if self.breadth.is_per_thread && FLOODS.contains(&name) => {
                    for_all.with_each("event_thread", busy)
                }
                _ if self.breadth.is_thorough => for_all,
                0..50 => for_all,
                50..70 => for_all.with("event_thread", busy[busy.len() - 1]),
                _ => step.clone().with_each("event_thread", threads),
            };
            // One event can mask another, as stepping does. Left out at times, each goes its own way.
            steps.push(match self.is_likely(60) {
                true => step.with_each("mode", [0, 1]).with("turns", "some"),
                false => step.with("mode", 1),
            });
        }
        steps
    }

    fn calls(&mut self, topics: &[Topic]) -> Vec<Step> {
        let mut functions = Vec::new();
        for topic in topics {
            let all = Vec::from_iter(topic.functions.split_whitespace());
            functions.extend(self.random.some(&all, self.breadth.functions.clone()));
        }
        // The extension events of a scenario are HotSpot's.
        functions.retain(|name| *name != "SetExtensionEventCallback" || self.jvm.has("vm.hotspot"));
        functions.retain(|name| {
            row(name).is_none_or(|row| {
                row.exists_in(self.jvm.release())
                    && row.capabilities().iter().all(|it| self.offers(it))
            })
        });
        let callbacks = self.sources.iter().filter(|it| it.allows_calls).map(|it| it.kind.name);
        let mut places = Vec::from_iter(callbacks.chain([NATIVE]));
        places.extend(&ACTORS[..self.random.usize(1..=ACTORS.len())]);
        let mut steps = Vec::new();
        for by in places {
            for function in &functions {
                let is_related =
                    |it: &Topic| it.events.contains(by) && it.functions.contains(function);
                let chance = if ACTORS.contains(&by) || topics.iter().any(is_related) {
                    DENSITY.0
                } else {
                    DENSITY.1
                };
                let is_possible = *function != COMPARE_EVENT || Source::named(by).is_some();
                if is_possible && self.is_likely(chance) {
                    // Else a call would always undo the one before, such as a breakpoint.
                    let leaves_out = if ACTORS.contains(&by) { TURNS.0 } else { TURNS.1 };
                    let turns = self.is_likely(leaves_out).then_some("some");
                    steps.push(self.call(function, by).with_each("turns", turns));
                }
            }
        }
        let mut steps = self.random.some(&steps, MOST_CALLS..=MOST_CALLS);
        steps.sort_by(|a, b| a.values("by").cmp(b.values("by")));
        steps
    }

    fn call(&mut self, function: &str, by: &str) -> Step {
        let mut step = Step::new(function).with("by", by);
        let parameters = parameters_of(function);
        let must_stand = redirects(function) || function == COMPARE_THREAD;
        if ACTORS.contains(&by)
            && parameters.iter().any(|(_, ty, _)| *ty == "jthread")
            && self.offers("can_suspend")
            && (must_stand || self.random.percent(40))
        {
            let ways = &Suspension::ALL[..if self.has_virtual_threads { 3 } else { 2 }];
            let way = self.random.pick(ways);
            // The last way leaves platform threads running, and some call must meet them suspended.
            let way = if self.breadth.is_thorough && by == ACTORS[0] { ways[0] } else { way };
            step = step.with("while", format_args!("{way:?}"));
        }
        if row(function).is_some() && self.random.percent(4) {
            step = step.with("environment", "new");
        }
        // A method and a location fit each other only if both are the event's.
        let own = self.is_likely(70);
        for (name, _, kind) in parameters {
            step = step.with_each(name, self.values(kind, Source::named(by), own, must_stand));
        }
        step
    }

    fn values(
        &mut self,
        kind: Kind,
        source: Option<&Source>,
        own: bool,
        must_stand: bool,
    ) -> Vec<String> {
        let mut all = kind.values(source);
        if kind == Kind::Event {
            let names = self.event_names();
            all.retain(|(name, _)| names.contains(&name.as_str()));
            all.extend(all.is_empty().then(|| ("ThreadEnd".to_owned(), Value::Null)));
        }
        if own && all.iter().any(|it| matches!(it.1, Value::OfEvent(_))) {
            all.retain(|it| matches!(it.1, Value::OfEvent(_)));
            return all.into_iter().map(|(name, _)| name).collect();
        }
        let (absurd, sound): (Vec<_>, Vec<_>) = all.iter().partition(|it| kind.is_absurd(it.1));
        let is_target = must_stand && matches!(kind, Kind::Subject { .. });
        let mut chosen =
            if is_target { self.random.some(&sound, 1..=1) } else { self.some(&sound, 1..=4) };
        // The specification does not make a JVM detect them.
        if self.is_likely(40) && self.jvm.has("vm.hotspot") {
            chosen.extend(self.some(&absurd, 1..=6));
        }
        // Most calls should have an effect.
        let likely = if must_stand { ["puppet", "all"] } else { ["guest", "all"] };
        chosen.extend(
            sound.iter().filter(|it| likely.contains(&it.0.as_str()) || it.1 == Value::Line),
        );
        let mut names = Vec::from_iter(chosen.into_iter().map(|(name, _)| name.clone()));
        names.sort();
        names.dedup();
        names
    }
}
