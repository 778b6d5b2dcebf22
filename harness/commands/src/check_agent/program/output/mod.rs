//! Learns what is constant in a program's output, and finds the runs that deviate from that.
//!
//! Lines are never paired with each other, since their number and order may vary. Each line has
//! [features](tokens::Feature), such as a word at a position. A feature is constant if each sample
//! has it equally often, or if each line has it. The lines are then sorted into groups by such
//! features, and each group is examined in the same way, so that a value is tied to its label.
//!
//! Some things are constant in the samples only by chance. The caller tells those apart, by also
//! passing outputs without the agent among those to be checked.

mod tokens;

pub use tokens::shape;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use tokens::{Feature, features};

/// The lines of one output.
pub type Output<'a> = Vec<&'a str>;

/// What a program's outputs have in common, and which other outputs deviate from it.
pub struct OutputComparison<'a> {
    /// For each set of outputs that deviate in the same thing, the lines that show it in the first.
    pub deviations: BTreeMap<BTreeSet<usize>, BTreeSet<Evidence<'a>>>,
    /// The numbers of the first sample's lines in which something is constant.
    pub compared_lines: BTreeSet<usize>,
    samples: usize,
}

/// A line that shows a deviation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Evidence<'a> {
    /// How sure it is that this very line is concerned.
    pub precision: Precision,
    what: What<'a>,
}

/// From the most precise to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    Exact,
    /// It is one of this many similar lines.
    OneOf(usize),
    /// It may only have moved.
    Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum What<'a> {
    Missing(Line<'a>),
    New(Line<'a>),
    Overtakes(Line<'a>, &'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

/// Similar lines, for each sample and then for each other output.
type Group<'a> = Vec<Vec<Line<'a>>>;
/// The same lines, by their features.
type Index<'a> = HashMap<Feature<'a>, Vec<Line<'a>>>;
/// For each output that deviates in one thing, the lines that show it.
type Deviation<'a> = BTreeMap<usize, Vec<Evidence<'a>>>;

/// The most precise of the evidence, in the order of the output: a `-` line for each that is
/// missing, and then a `+` line for each that is new.
pub fn describe<'a>(evidence: impl IntoIterator<Item = Evidence<'a>>) -> Vec<String> {
    let all = BTreeSet::from_iter(evidence);
    let best = all.iter().take_while(|it| Some(it.precision) == all.first().map(|it| it.precision));
    let text = |it: &Evidence| match it.what {
        What::Missing(line) => format!("-{}", line.text),
        What::New(line) => format!("+{}", line.text),
        What::Overtakes(line, usual) => format!("`{}` comes before `{usual}`", line.text),
    };
    best.map(text).collect()
}

fn evidence<'a>(
    precision: Precision,
    what: fn(Line<'a>) -> What<'a>,
    lines: &[Line<'a>],
) -> Vec<Evidence<'a>> {
    lines.iter().map(|line| Evidence { precision, what: what(*line) }).collect()
}

fn index<'a>(lines: &[Line<'a>]) -> Index<'a> {
    let mut index = Index::new();
    for line in lines {
        features(line.text).into_iter().for_each(|it| index.entry(it).or_default().push(*line));
    }
    index
}

fn having<'a, 'b>(index: &'b Index<'a>, feature: Feature<'a>) -> &'b [Line<'a>] {
    index.get(&feature).map_or(&[], Vec::as_slice)
}

/// What the samples of one group have in common.
struct Constants<'a> {
    /// The first sample that has any line.
    example: Index<'a>,
    /// The features that each sample has equally often.
    counted: HashSet<Feature<'a>>,
    /// The features that each line has.
    universal: HashSet<Feature<'a>>,
    /// In how many samples each word occurs, and in how many lines.
    words: HashMap<Feature<'a>, (usize, usize)>,
    is_in_each_sample: bool,
}

impl<'a> Constants<'a> {
    fn of(samples: &[Vec<Line<'a>>]) -> Self {
        let example = index(samples.iter().find(|it| !it.is_empty()).map_or(&[], Vec::as_slice));
        let mut counted = HashSet::from_iter(example.keys().copied());
        let mut universal = counted.clone();
        let mut words = HashMap::<_, (usize, usize)>::new();
        for lines in samples {
            let own = index(lines);
            counted.retain(|it| having(&own, *it).len() == example[it].len());
            universal.retain(|it| having(&own, *it).len() == lines.len());
            for (word, lines) in own.iter().filter(|(feature, _)| feature.is_word()) {
                let (in_samples, in_lines) = words.entry(*word).or_default();
                (*in_samples, *in_lines) = (*in_samples + 1, *in_lines + lines.len());
            }
        }
        let is_in_each_sample = samples.iter().all(|lines| !lines.is_empty());
        Self { example, counted, universal, words, is_in_each_sample }
    }

    /// The features that each sample has.
    fn due(&self) -> impl Iterator<Item = &Feature<'a>> {
        let universal = self.universal.difference(&self.counted);
        self.counted.iter().chain(universal.filter(|_| self.is_in_each_sample))
    }

    /// The features by which the group can be divided, each with its rank: the rarest of those
    /// with a constant count, or else the commonest of the words that recur.
    fn dividers(&self) -> HashMap<Feature<'a>, (usize, Reverse<usize>)> {
        let counted = self.counted.difference(&self.universal);
        let counted =
            HashMap::from_iter(counted.map(|it| (*it, (self.example[it].len(), Reverse(0)))));
        if !counted.is_empty() {
            return counted;
        }
        let recurring = self
            .words
            .iter()
            .filter(|(it, (samples, _))| *samples > 1 && !self.universal.contains(it));
        recurring.map(|(word, (_, lines))| (*word, (0, Reverse(*lines)))).collect()
    }
}

impl<'a> OutputComparison<'a> {
    /// Learns from at least one sample, and checks the others.
    pub fn of(samples: &[&Output<'a>], others: &[&Output<'a>]) -> Self {
        let mut this = Self {
            deviations: BTreeMap::new(),
            compared_lines: BTreeSet::new(),
            samples: samples.len(),
        };
        let outputs = [samples, others].concat();
        // Most lines are the same everywhere, and need not be taken apart.
        let steady = steady_lines(&outputs);
        let mut order = vec![BTreeMap::new(); outputs.len()];
        let mut all = vec![Vec::new(); outputs.len()];
        for (run, output) in outputs.iter().enumerate() {
            for (number, &text) in output.iter().enumerate() {
                match steady.get(text) {
                    Some(kind) => drop(order[run].insert(Line { number, text }, *kind)),
                    None => all[run].push(Line { number, text }),
                }
            }
        }
        let has_content = |line: &&Line| features(line.text).iter().any(|it| it.is_content());
        this.compared_lines.extend(order[0].keys().filter(has_content).map(|line| line.number));
        let (mut groups, mut kind) = (vec![all], steady.len());
        while let Some(group) = groups.pop() {
            let constants = Constants::of(&group[..this.samples]);
            this.check(&group, &constants, Precision::Exact);
            let dividers = constants.dividers();
            if !dividers.is_empty() {
                groups.extend(this.divide(group, &dividers));
                continue;
            }
            this.check_choices(&group);
            this.check_positions(&group);
            if constants.counted.contains(&Feature::Line) {
                for (order, lines) in order.iter_mut().zip(group) {
                    order.extend(lines.into_iter().map(|line| (line, kind)));
                }
                kind += 1;
            }
        }
        this.check_order(&order);
        this
    }

    fn add(&mut self, deviation: Deviation<'a>) {
        if let Some((_, evidence)) = deviation.first_key_value() {
            self.deviations
                .entry(deviation.keys().copied().collect())
                .or_default()
                .extend(evidence);
        }
    }

    /// Each feature is judged apart, so that one which varies after all hides no other.
    fn check(&mut self, group: &Group<'a>, constants: &Constants<'a>, at_best: Precision) {
        let due = Vec::from_iter(constants.due().map(|it| (*it, &constants.example[it])));
        let content = due.iter().filter(|(feature, _)| feature.is_content());
        self.compared_lines.extend(content.flat_map(|(_, lines)| *lines).map(|line| line.number));
        let [mut miscounted, mut lacking, mut unknown] = [(); 3].map(|()| HashMap::new());
        for (run, lines) in group[self.samples..].iter().enumerate() {
            // Only the first output's evidence is kept.
            let note = |all: &mut HashMap<_, Deviation<'a>>,
                        feature,
                        precision: Precision,
                        what,
                        lines: &[_]| {
                let deviation = all.entry(feature).or_default();
                let lines = if deviation.is_empty() { lines } else { &[] };
                deviation.insert(run, evidence(precision.max(at_best), what, lines));
            };
            let own = index(lines);
            for &(feature, usual) in &due {
                let actual = having(&own, feature);
                let precision = Precision::OneOf(usual.len().max(actual.len()));
                if actual.is_empty() {
                    note(&mut miscounted, feature, Precision::Exact, What::Missing, usual);
                } else if !constants.counted.contains(&feature) {
                    continue;
                } else if actual.len() < usual.len() {
                    note(
                        &mut miscounted,
                        feature,
                        precision,
                        What::Missing,
                        &usual[actual.len()..],
                    );
                } else if actual.len() > usual.len() {
                    note(&mut miscounted, feature, precision, What::New, &actual[usual.len()..]);
                }
            }
            for &feature in &constants.universal {
                let with = having(&own, feature);
                if with.len() < lines.len() {
                    let without = lines.iter().filter(|line| with.binary_search(line).is_err());
                    let without = Vec::from_iter(without.copied());
                    note(&mut lacking, feature, Precision::Exact, What::New, &without);
                }
            }
            for (&feature, lines) in &own {
                let is_new = match feature {
                    Feature::Line => constants.example.is_empty(),
                    _ => feature.is_word() && !constants.words.contains_key(&feature),
                };
                if is_new {
                    note(&mut unknown, feature, Precision::Exact, What::New, lines);
                }
            }
        }
        let all = [miscounted, lacking, unknown].into_iter().flat_map(HashMap::into_values);
        all.for_each(|deviation| self.add(deviation));
    }

    /// Each line goes with the first in rank of its features.
    fn divide(
        &self,
        group: Group<'a>,
        dividers: &HashMap<Feature<'a>, impl Ord>,
    ) -> impl Iterator<Item = Group<'a>> {
        let (mut parts, runs) = (BTreeMap::<_, Group>::new(), group.len());
        for (run, lines) in group.into_iter().enumerate() {
            for line in lines {
                let own = features(line.text).into_iter().filter(|it| dividers.contains_key(it));
                let key = own.min_by_key(|it| &dividers[it]);
                // The lines that are like none in the samples stay together.
                let key = key.filter(|_| run < self.samples || parts.contains_key(&key));
                parts.entry(key).or_insert_with(|| vec![Vec::new(); runs])[run].push(line);
            }
        }
        parts.into_values()
    }

    /// A position at which each sample has the same few values, such as a status, takes no other.
    fn check_choices(&mut self, group: &Group<'a>) {
        let choices = |lines: &[Line<'a>]| {
            let mut choices = BTreeMap::<usize, BTreeMap<&str, Line>>::new();
            for line in lines {
                for feature in features(line.text) {
                    if let Feature::FromStart(position, text) = feature {
                        choices.entry(position).or_default().entry(text).or_insert(*line);
                    }
                }
            }
            choices
        };
        let mut closed = choices(&group[0]);
        closed.retain(|_, values| values.len() > 1);
        for lines in &group[1..self.samples] {
            let own = choices(lines);
            closed.retain(|at, usual| own.get(at).is_some_and(|it| it.keys().eq(usual.keys())));
        }
        if closed.is_empty() {
            return;
        }
        let mut deviations = BTreeMap::<usize, Deviation>::new();
        for (run, lines) in group[self.samples..].iter().enumerate() {
            for (position, values) in choices(lines) {
                let Some(usual) = closed.get(&position) else { continue };
                for (_, line) in values.into_iter().filter(|(it, _)| !usual.contains_key(it)) {
                    let shown = deviations.entry(position).or_default().entry(run).or_default();
                    shown.extend(evidence(Precision::Exact, What::New, &[line]));
                }
            }
        }
        deviations.into_values().for_each(|deviation| self.add(deviation));
    }

    /// Lines that nothing else tells apart still have their place from the start or from the end.
    fn check_positions(&mut self, group: &Group<'a>) {
        let counts = BTreeSet::from_iter(group[..self.samples].iter().map(Vec::len));
        let fewest = counts.first().filter(|_| counts.last() > Some(&1)).copied().unwrap_or(0);
        for position in 0..fewest {
            let from_start = |lines: &Vec<Line<'a>>| lines.get(position).copied();
            let from_end = |lines: &Vec<Line<'a>>| lines.iter().nth_back(position).copied();
            let picks: [&dyn Fn(&Vec<Line<'a>>) -> _; 2] = [&from_start, &from_end];
            for pick in &picks[..counts.len().min(2)] {
                let picked = Vec::from_iter(group.iter().map(|lines| Vec::from_iter(pick(lines))));
                self.check(&picked, &Constants::of(&picked[..self.samples]), Precision::Position);
            }
        }
    }

    /// Takes each output's lines whose number is constant, each with its kind.
    fn check_order(&mut self, outputs: &[BTreeMap<Line<'a>, usize>]) {
        let (samples, others) = outputs.split_at(self.samples);
        if samples.iter().all(|lines| lines.values().eq(samples[0].values())) {
            let overtaking = |(run, lines): (usize, &BTreeMap<Line<'a>, usize>)| {
                let mut pairs = samples[0].iter().zip(lines);
                let ((usual, _), (line, _)) = pairs.find(|((_, due), (_, kind))| due != kind)?;
                let what = What::Overtakes(*line, usual.text);
                Some((run, vec![Evidence { precision: Precision::Position, what }]))
            };
            self.add(others.iter().enumerate().filter_map(overtaking).collect());
        }
    }
}

/// The lines that each output has equally often, each with a number of its own.
fn steady_lines<'a>(outputs: &[&Output<'a>]) -> HashMap<&'a str, usize> {
    let counts = |output: &Output<'a>| {
        let mut counts = HashMap::<&str, usize>::new();
        output.iter().for_each(|line| *counts.entry(line).or_default() += 1);
        counts
    };
    let mut steady = counts(outputs[0]);
    for output in outputs.iter().filter(|output| **output != outputs[0]) {
        let own = counts(output);
        steady.retain(|line, count| own.get(line) == Some(count));
    }
    steady.into_keys().zip(0..).collect()
}
