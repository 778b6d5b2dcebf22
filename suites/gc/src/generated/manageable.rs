//! Compares what a manageable flag does when it is set at run time with what it does from the start.
//!
//! Nothing here knows what a flag means. If it changes a measure manyfold from the start, it has to
//! do at least a part of that when it is set later.

use super::flags::{self, Support};
use jvm_conform_case::prelude::*;
use jvm_conform_case::{Generator, Random, Scenario, Step};

/// The facts of `Pacer.java`, each with the smallest amount that counts.
const MEASURES: [(&str, u64); 2] = [("collections", 1), ("committed", 16 << 20)];
/// A flag acts if it changes a measure by this factor, and has acted later if by the second.
const ACTS: u64 = 6;
const HAS_ACTED: u64 = 2;
/// A collector's decisions depend on timing, so a flag is ignored only if it is so each time.
const CONFIRMATIONS: usize = 3;

const SETTINGS: Generator =
    Generator::new(scenario).configuring(|scenario, _| settings(scenario).map(drop));

/// The collectors that decide by themselves when to collect. The others heed their manageable flags
/// only in a collection, which `sizing::free_ratios` checks.
const CONCURRENT: [Collector; 4] =
    [Collector::G1, Collector::Shenandoah, Collector::GenerationalShenandoah, Collector::Z];

/// A manageable flag that is set at run time acts as it does from the start.
#[jvm_test(requires = "vm.hotspot", guest = "generated.Pacer", flags = ["-Xms32m", "-Xmx1g"], generator = SETTINGS, each(gc = CONCURRENT))]
fn act_when_they_are_set(jvm: Jvm, gc: Collector) -> Outcome {
    // A mode may ignore a flag from the start too, so the collector's default mode is the model.
    let model = jvm.with(|setup| setup.flags.retain(|flag| !flag.contains("GCMode=")));
    let run_plainly = || -> Outcome<[Run; 2]> {
        let own = jvm.run()?;
        Ok([if gc == gc.in_default_mode() { own.clone() } else { model.run()? }, own])
    };
    let plain = run_plainly()?;
    Findings::of(settings(jvm.scenario()?)?, |(name, value)| {
        let mut ignored = is_ignored(&jvm, &model, &plain, &name, &value)?;
        for _ in 1..CONFIRMATIONS {
            if ignored.is_some() {
                ignored = is_ignored(&jvm, &model, &run_plainly()?, &name, &value)?;
            }
        }
        ignored.map_or(Ok(()), |how| {
            fail!("wrong {{effect of {name}}}: with the value {value}, {how}")
        })
    })
}

/// `plain` has the runs of the model and of the JVM without the flag.
fn is_ignored(
    jvm: &Jvm,
    model: &Jvm,
    plain: &[Run; 2],
    name: &str,
    value: &str,
) -> Outcome<Option<String>> {
    let early = model.flags(flags::option(name, value)).exit(Exit::Any).run()?;
    if early.exit_code != Some(0) {
        return Ok(None);
    }
    for (measure, least) in MEASURES {
        let read = |run: &Run| run.fact::<u64>(measure).map(|amount| amount.max(least));
        let (without, with, own) = (read(&plain[0])?, read(&early)?, read(&plain[1])?);
        let bound = match () {
            () if with >= ACTS * without.max(own) => format!("{measure}>{}", HAS_ACTED * own),
            () if without.min(own) >= ACTS * with => format!("{measure}<{}", own / HAS_ACTED),
            () => continue,
        };
        let late = jvm.args([name, value, &bound]).run()?;
        if !late.fact::<bool>("settled")? {
            let late: u64 = late.fact(measure)?;
            return Ok(Some(format!(
                "`{measure}` is {with} if it is set at the start, but {late} if it is set later"
            )));
        }
    }
    Ok(None)
}

/// One value for each manageable flag that is a number.
fn scenario(random: &mut Random, jvm: &Jvm) -> Outcome<Scenario> {
    let (all, gc) = (flags::of(jvm)?, super::collector_of(jvm));
    let mut scenario = Scenario::default();
    for flag in all
        .iter()
        .filter(|it| it.support == Support::Manageable && it.belongs_to(gc) && it.values.len() > 1)
    {
        // A size near the end of its range is far from any heap.
        let middle = flag.values.iter().find(|it| flag.name.ends_with("Size") && it.len() == 8);
        let value = middle.cloned().unwrap_or_else(|| random.pick(&flag.values));
        scenario.push(Step::new("set").with("flag", &flag.name).with("value", value));
    }
    Ok(scenario)
}

fn settings(scenario: &Scenario) -> Outcome<Vec<(String, String)>> {
    let setting = |step: &Step| match step.name.as_str() {
        "set" => Ok((step.value("flag")?, step.value("value")?)),
        _ => Err(step.mistake("an unknown name")),
    };
    scenario.actions().map(setting).collect()
}
