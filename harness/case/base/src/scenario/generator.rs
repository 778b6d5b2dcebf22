//! What a case gives the harness, so that it can generate, narrow and export its scenarios.

use super::{Scenario, Step};
use crate::{Failure, Jvm, Outcome, Setup};
use std::ops::{Deref, DerefMut, RangeInclusive};
use std::sync::Arc;

/// The value of `generator` in `#[jvm_test]`. The case's body plays one scenario.
///
/// A shrunk scenario lacks some steps, values and arguments. So each such part of a scenario must
/// be sound to play, or else be refused by `configure`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Generator {
    /// Makes the scenario of a seed. It may ask the JVM what it has, and launch it to find out.
    pub generate: fn(&mut Random, &Jvm) -> Outcome<Scenario>,
    /// Checks a scenario, and adds to a launch what it needs beside its flags.
    pub configure: fn(&Scenario, &mut Setup) -> Outcome,
    /// Writes a scenario as a program that needs nothing of jvm-conform.
    pub export: Option<fn(&Scenario) -> Outcome<Program>>,
    /// Whether a step only sets the scene, so that narrowing keeps it.
    pub is_setting: fn(&Step) -> bool,
    /// How many scenarios a default run plays.
    pub seeds: u32,
    /// Its share of a hunt's scenarios. With 0, a hunt takes it only if it has no other generator.
    pub weight: u32,
}

/// Source files with a class `Main`. On a JVM that is wrong, it crashes, hangs, or prints a line
/// that starts with `wrong`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// The name and the text of each file. An `agent.c` is loaded as a native agent, and a `Main`
    /// with a `premain` as a Java agent.
    pub files: Vec<(String, String)>,
    /// The arguments of `Main`.
    pub args: Vec<String>,
    /// Whether it is compiled with `-g` or with `-g:none`.
    pub has_debug_info: bool,
}

impl Program {
    /// The options with which its Java files are compiled.
    pub fn javac_options(&self) -> [&'static str; 4] {
        [if self.has_debug_info { "-g" } else { "-g:none" }, "-parameters", "-nowarn", "-proc:none"]
    }
}

impl Generator {
    /// One whose scenarios need nothing but their flags, and of which a default run plays one.
    pub const fn new(generate: fn(&mut Random, &Jvm) -> Outcome<Scenario>) -> Self {
        let (export, seeds, weight) = (None, 1, 1);
        Self { generate, configure: |_, _| Ok(()), export, is_setting: |_| false, seeds, weight }
    }

    /// Sets [`configure`](Self::configure).
    #[must_use]
    pub const fn configuring(self, configure: fn(&Scenario, &mut Setup) -> Outcome) -> Self {
        Self { configure, ..self }
    }

    /// Sets [`export`](Self::export).
    #[must_use]
    pub const fn exporting(self, export: fn(&Scenario) -> Outcome<Program>) -> Self {
        Self { export: Some(export), ..self }
    }

    /// Sets [`is_setting`](Self::is_setting).
    #[must_use]
    pub const fn with_settings(self, is_setting: fn(&Step) -> bool) -> Self {
        Self { is_setting, ..self }
    }

    /// Sets [`seeds`](Self::seeds).
    #[must_use]
    pub const fn with_seeds(self, seeds: u32) -> Self {
        Self { seeds, ..self }
    }

    /// Sets [`weight`](Self::weight).
    #[must_use]
    pub const fn with_weight(self, weight: u32) -> Self {
        Self { weight, ..self }
    }

    /// Whether a step is neither a flag nor a setting.
    pub fn is_operation(&self, step: &Step) -> bool {
        !step.is_flag() && !(self.is_setting)(step)
    }
}

impl Setup {
    /// Changes the launch of a case with a generator so that it plays this scenario.
    pub fn play(&mut self, scenario: Arc<Scenario>) -> Outcome {
        let generator = self.generator.ok_or_else(|| Failure::harness("it has no generator"))?;
        self.flags.extend(scenario.flags().map(str::to_owned));
        (generator.configure)(&scenario, self)?;
        self.scenario = Some(scenario);
        Ok(())
    }
}

impl Scenario {
    /// The one that the harness has written for this JVM.
    pub(crate) fn of_this_jvm() -> Outcome<Self> {
        std::fs::read_to_string(Self::FILE_NAME)?.parse().map_err(Failure::harness)
    }
}

/// The source of a generator's choices. It also has the methods of [`fastrand::Rng`].
pub struct Random {
    numbers: fastrand::Rng,
    /// What `in_turn` has left of the seed.
    turn: u64,
}

impl Random {
    /// The same seed and case always give the same choices.
    pub fn new(seed: u64, case: &str) -> Self {
        let mixed = case.bytes().fold(seed, |sum, byte| sum.wrapping_mul(31) ^ u64::from(byte));
        Self { numbers: fastrand::Rng::with_seed(mixed), turn: seed.wrapping_sub(1) }
    }

    /// One of the items, of which there must be some. The seed 1 takes the first, and the next seeds
    /// each in turn. With several calls they take each combination, so none is left out by chance.
    pub fn in_turn<T: Clone>(&mut self, items: &[T]) -> T {
        let count = items.len() as u64;
        let item = items[(self.turn % count) as usize].clone();
        self.turn /= count;
        item
    }

    /// True in so many of a hundred calls.
    pub fn percent(&mut self, chance: u32) -> bool {
        self.u32(..100) < chance
    }

    /// One of the items, of which there must be some.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.usize(..items.len())].clone()
    }

    /// A number of the items that lies in the range, or all if they are fewer, in a random order.
    pub fn some<T: Clone>(&mut self, items: &[T], count: RangeInclusive<usize>) -> Vec<T> {
        let mut chosen = items.to_vec();
        self.shuffle(&mut chosen);
        chosen.truncate(self.usize(count));
        chosen
    }
}

impl Deref for Random {
    type Target = fastrand::Rng;

    fn deref(&self) -> &fastrand::Rng {
        &self.numbers
    }
}

impl DerefMut for Random {
    fn deref_mut(&mut self) -> &mut fastrand::Rng {
        &mut self.numbers
    }
}

#[test]
fn consecutive_seeds_take_each_combination_once() {
    let choose = |seed| {
        let mut random = Random::new(seed, "case");
        (random.in_turn(&[1, 2, 3]), random.in_turn(&['a', 'b']))
    };
    assert_eq!(std::collections::BTreeSet::from_iter((1000..1006).map(choose)).len(), 6);
}
