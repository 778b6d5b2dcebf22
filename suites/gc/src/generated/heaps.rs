//! A mutator that checks itself, under flags at the ends of their ranges.
//!
//! ```text
//! -XX:NewRatio=1
//! allocate way=large,clone
//! set flag=MinHeapFreeRatio value=99
//! collect times=10
//! ```

use super::COLLECTORS;
use super::flags::{self, Support, UNLOCK};
use jvm_conform_case::prelude::*;
use jvm_conform_case::{Generator, Program, Random, Scenario, Step};

/// The steps of `Mutator.java` that have ways.
const WAYS: [(&str, &[&str]); 5] = [
    (
        "allocate",
        &[
            "node",
            "array",
            "matrix",
            "clone",
            "reflection",
            "text",
            "large",
            "direct",
            "class",
            "too-large",
        ],
    ),
    ("store", &["field", "element", "atomic", "reflection", "wrong-type"]),
    ("copy", &["forward", "backward", "copy-of", "clone", "wrong-type", "out-of-bounds"]),
    ("refer", &["weak", "soft", "phantom", "finalizer"]),
    ("pin", &["small", "large"]),
];
/// `Mutator.NO_ROOM`
const NO_ROOM: i32 = 3;
/// The first two leave no room for the work of a condition.
const ODD_HEAPS: [&str; 4] = ["-Xmx3m", "-Xmx9m", "-Xmx33m", "-Xmx100001k"];
const STEPS: usize = 12;
/// A launch tries each of them and each pair. With more, too many would undo each other's effect.
const FLAGS_AT_ONCE: std::ops::RangeInclusive<usize> = 1..=8;
/// A JVM may check a flag as it reads it, before it knows its collector.
const COLLECTOR_LAST: &str = "collector-last";

const SUPPORTED: Generator = Generator::new(|random, jvm| scenario(random, jvm, false))
    .configuring(configure)
    .exporting(export)
    .with_weight(4);
const UNSUPPORTED: Generator = Generator::new(|random, jvm| scenario(random, jvm, true))
    .configuring(configure)
    .exporting(export)
    .with_seeds(0)
    .with_weight(0);

/// With any values of its flags, a JVM refuses to start and says why, or it runs rightly. No object
/// is lost or damaged, and the beans and the counters of `jstat` keep their invariants.
#[jvm_test(
    guest = "generated.Mutator",
    flags = ["-Xmx96m"],
    generator = SUPPORTED,
    timeout = 30,
    each(gc = COLLECTORS.into_iter().chain(Collector::OPENJ9_RECLAIMING)),
)]
fn product_flags(jvm: Jvm, gc: Collector) -> Outcome {
    play(&jvm)
}

/// The same holds for the experimental and the diagnostic flags, although nobody promises it.
#[jvm_test(requires = "vm.hotspot", guest = "generated.Mutator", flags = ["-Xmx96m"], generator = UNSUPPORTED, timeout = 30, each(gc = COLLECTORS))]
fn experimental_flags(jvm: Jvm, gc: Collector) -> Outcome {
    play(&jvm)
}

/// A refusal is right, and the flags that it does not name are then still to be tried.
fn play(jvm: &Jvm) -> Outcome {
    let (mut jvm, scenario) = (jvm.clone(), jvm.scenario()?.clone());
    let mut flags = Vec::from_iter(scenario.flags().filter(|flag| !UNLOCK.contains(flag)));
    while !flags.is_empty() {
        let run = jvm.exit(Exit::Any).run()?;
        if run.exit_code == Some(0) {
            return run.check_program();
        }
        let (code, message) = (run.exit_code, run.jvm_output());
        // Flags may leave too little room for the JDK's own code.
        if code != Some(NO_ROOM) && !run.stderr.contains("java.lang.OutOfMemoryError") {
            check!(run.guest_output().is_empty(), "the JVM started, and then exited with {code:?}");
            check!(!message.trim().is_empty(), "the JVM refused its flags without a word");
        }
        let named = flags.iter().position(|flag| message.contains(flags::name_in(flag)));
        let refused = flags.remove(named.unwrap_or(0));
        jvm = jvm.with(|setup| setup.flags.retain(|flag| flag != refused));
    }
    jvm.run()?.check_program()
}

fn scenario(random: &mut Random, jvm: &Jvm, is_unsupported: bool) -> Outcome<Scenario> {
    let gc = super::collector_of(jvm);
    let all = if gc.is_of_openj9() { Default::default() } else { flags::of(jvm)? };
    let flags = Vec::from_iter(all.iter().filter(|flag| flag.belongs_to(gc)));
    let mut chosen =
        Vec::from_iter(flags.iter().filter(|it| (it.support == Support::None) == is_unsupported));
    if random.percent(40) && chosen.iter().any(|flag| flag.is_own()) {
        chosen.retain(|flag| flag.is_own());
    }
    let mut steps = Vec::from_iter(UNLOCK.iter().filter(|_| is_unsupported).map(Step::new));
    steps.extend(random.percent(15).then(|| Step::new(random.pick(&ODD_HEAPS))));
    if gc.is_of_openj9() {
        for ways in random.some(&super::openj9::options_of(gc), FLAGS_AT_ONCE) {
            steps.push(Step::new(random.pick(&ways)));
        }
    } else {
        for flag in random.some(&chosen, FLAGS_AT_ONCE) {
            steps.push(Step::new(flags::option(&flag.name, &random.pick(&flag.values))));
        }
    }
    steps.extend(random.bool().then(|| Step::new(random.pick(&["-Xms96m", "-Xms8m", "-Xmn16m"]))));
    steps.extend(random.bool().then(|| Step::new(COLLECTOR_LAST)));
    steps.extend(random.percent(30).then(|| Step::new("watch")));
    if jvm.has("flag.PerfDataSamplingInterval") {
        steps.push(Step::new("-XX:PerfDataSamplingInterval=10"));
    }
    steps.extend(
        random.percent(30).then(|| Step::new("threads").with("count", random.usize(2..=4))),
    );
    let manageable = Vec::from_iter(flags.iter().filter(|it| it.support == Support::Manageable));
    for _ in 0..STEPS {
        steps.push(match random.u32(..100) {
            0..20 => Step::new("collect").with("times", random.pick(&[1, 3, 12])),
            20..23 => Step::new("exhaust"),
            23..25 if !gc.is_of_openj9() => Step::new("dump"),
            25..35 if !manageable.is_empty() => {
                let flag = random.pick(&manageable);
                Step::new("set").with("flag", &flag.name).with("value", random.pick(&flag.values))
            }
            _ => {
                let (name, ways) = if random.percent(30) { WAYS[0] } else { random.pick(&WAYS) };
                Step::new(name).with_each("way", random.some(ways, 1..=4))
            }
        });
    }
    Ok(Scenario { steps })
}

/// The guest's arguments: words such as `allocate:node`.
fn arguments(scenario: &Scenario) -> Outcome<Vec<String>> {
    let mut words = Vec::new();
    for step in scenario.actions() {
        let name = &step.name;
        match (name.as_str(), WAYS.iter().find(|it| it.0 == name)) {
            (_, Some((_, ways)))
                if step.values("way").iter().all(|it| ways.contains(&it.as_str())) =>
            {
                words.extend(step.values("way").iter().map(|way| format!("{name}:{way}")));
            }
            ("collect", _) => words.push(format!("collect:{}", step.value::<u8>("times")?)),
            ("threads", _) => {
                words.push(format!("threads:{}", step.value::<u8>("count")?.clamp(1, 8)))
            }
            (COLLECTOR_LAST, _) => {}
            ("exhaust" | "dump" | "watch", _) => words.push(format!("{name}:heap")),
            ("set", _) => words.push(format!(
                "set:{}={}",
                step.value::<String>("flag")?,
                step.value::<String>("value")?
            )),
            _ => return Err(step.mistake("an unknown name or way")),
        }
    }
    Ok(words)
}

fn configure(scenario: &Scenario, setup: &mut Setup) -> Outcome {
    if scenario.flags().any(|flag| ODD_HEAPS[..2].contains(&flag)) {
        setup.assumes.extend([Assumption::QuietHeap, Assumption::NoOtherJavaCode]);
    }
    // Any thread may then be the one that gets the `OutOfMemoryError`.
    if scenario.named("exhaust").next().is_some() {
        setup.assumes.push(Assumption::NoOtherJavaCode);
    }
    if scenario.named(COLLECTOR_LAST).next().is_some() {
        setup.flags.sort_by_key(|flag| flag.starts_with("-XX:+Use") && flag.ends_with("GC"));
    }
    arguments(scenario).map(|words| setup.args = words)
}

fn export(scenario: &Scenario) -> Outcome<Program> {
    let main = "public final class Main {\n    public static void main(String[] steps) throws Exception {\n        \
                generated.Mutator.main(steps);\n        generated.Mutator.throwIfWrong();\n    }\n}\n";
    let files = [
        ("Main.java", main),
        ("Mutator.java", include_str!("../../guests/generated/Mutator.java")),
        ("Counters.java", include_str!("../../guests/generated/Counters.java")),
        ("Gauges.java", include_str!("../../guests/generated/Gauges.java")),
    ];
    let files = files.map(|(name, text)| (name.to_owned(), text.to_owned())).into();
    Ok(Program { files, args: arguments(scenario)?, has_debug_info: true })
}
