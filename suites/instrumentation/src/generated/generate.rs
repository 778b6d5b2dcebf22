//! Makes the history of a seed. Its bugs tend to need an order: use, change, collect, use again.

use super::program::{COMMANDS, SAME, routes};
use super::versions::{CLASSES, FEATURES, FLAWS};
use jvm_conform_case::prelude::*;
use jvm_conform_case::{Random, Scenario, Step};

/// Compiling the family costs as much as hundreds of steps.
const ROUNDS: usize = 40;
const SOUND_VERSIONS: u32 = 4;
const FLAWED_VERSIONS: u32 = 2;
/// Past 255 constants, an `ldc` has to become wider when two pools are merged.
const CONSTANTS: [usize; 6] = [0, 3, 40, 120, 250, 700];
const RARE: [&str; 8] = ["load", "heat", "spin", "enter", "leave", "restore", "race", "list"];
/// Each call into the family then waits for the compiler as it is linked.
const EAGER: [&str; 3] =
    ["-Xcomp", "-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,*_V0.*"];
const ADD_AND_DELETE: &str = "AllowRedefinitionToAddDeleteMethods";

pub fn scenario(random: &mut Random, jvm: &Jvm) -> Outcome<Scenario> {
    let mut scenario = Scenario { steps: flags(random, jvm).iter().map(Step::new).collect() };
    if jvm.release() >= 16 {
        scenario.push(Step::new("records"));
    }
    let mut classes = random.some(&CLASSES[1..], 0..=2);
    classes.push(CLASSES[0]);
    let features = random.some(&FEATURES, 2..=6);
    let (mut sound, mut flawed) = (Vec::new(), Vec::new());
    for class in &classes {
        for number in 0..SOUND_VERSIONS + FLAWED_VERSIONS {
            let (name, is_flawed) = (format!("{class}{number}"), number >= SOUND_VERSIONS);
            let step = (Step::new("version").with("of", &name))
                .with_each("features", random.some(&features, 0..=features.len()))
                .with("constants", random.pick(&CONSTANTS));
            scenario.push(step.with_each("flaw", is_flawed.then(|| random.pick(&FLAWS))));
            if is_flawed { &mut flawed } else { &mut sound }.push(name);
        }
    }
    let mut routes = routes();
    routes.retain(|route| classes.iter().any(|class| route.starts_with(class)));
    let routes = random.some(&routes, 8..=40);
    let mut rare = random.some(&RARE, 2..=RARE.len());
    // Starting the bean costs as much as a hundred steps.
    rare.extend(random.percent(15).then_some("diagnose"));
    for _ in 0..ROUNDS {
        scenario.push(Step::new("use").with_each("route", random.some(&routes, 1..=5)));
        if random.percent(45) {
            let step = Step::new(random.pick(&rare));
            scenario.push(match step.name.as_str() {
                "load" => step.with_each("versions", random.some(&sound, 0..=2)),
                "heat" | "spin" => step.with_each("route", random.some(&routes, 1..=2)),
                "race" => (step.with_each("versions", random.some(&sound, 1..=2)))
                    .with_each("route", random.some(&routes, 0..=3)),
                "diagnose" => step.with_each("command", random.some(&COMMANDS, 1..=3)),
                "leave" | "list" => step,
                _ => step.with_each("class", random.some(&classes, 1..=2)),
            });
        }
        for _ in 0..random.usize(1..=2) {
            let mut versions = random.some(&sound, 1..=2);
            if random.percent(25) {
                versions.insert(random.usize(..=versions.len()), random.pick(&flawed));
            }
            let name = random.pick(&["redefine", "retransform"]);
            let inner = if random.percent(30) { SAME.to_owned() } else { random.pick(&sound) };
            let nested = (name == "retransform" && random.percent(20)).then_some(inner);
            scenario
                .push(Step::new(name).with_each("versions", versions).with_each("nested", nested));
        }
        for (name, chance) in [("collect", 40), ("use-all", 70)] {
            scenario.steps.extend(random.percent(chance).then(|| Step::new(name)));
        }
    }
    Ok(scenario)
}

fn flags(random: &mut Random, jvm: &Jvm) -> Vec<String> {
    let mut flags = vec!["-Xmx128m".to_owned()];
    let collector = random.pick(&Collector::reclaiming_on(jvm));
    if random.bool() && jvm.has(&collector.capability()) {
        flags.extend(collector.flags());
    }
    if random.percent(60) && jvm.has(&format!("flag.{ADD_AND_DELETE}")) {
        flags.push(format!("-XX:+{ADD_AND_DELETE}"));
    }
    // With one compiler at a time, a defect of one cannot excuse the other.
    let only_top = ["-XX:-TieredCompilation", "-XX:CompileThreshold=2000"];
    let (compiler, own) = random
        .pick(&[("compiler.c1", &["-XX:TieredStopAtLevel=1"][..]), (Tier::ANY_TOP, &only_top)]);
    if jvm.has(compiler) {
        flags.extend(own.iter().map(|flag| flag.to_string()));
        flags.extend(random.percent(20).then(|| EAGER.map(str::to_owned)).into_iter().flatten());
    }
    flags
}
