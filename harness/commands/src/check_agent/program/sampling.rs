//! Runs a program on both sides until each difference is proven or is explained by chance.

use super::output::{Evidence, Output, OutputComparison, Precision, describe, shape};
use crate::check_agent::frequency::{Conclusion, Frequency, PROOF, SUSPICION};
use crate::check_agent::launcher::Ending;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// With this many runs with the agent, a change in a tenth of them shows with a probability of 95%.
const USUAL_RUNS: usize = 30;
/// A slow program gets only as many as fit into this time, but no fewer than [`FEWEST_RUNS`].
const TIME_FOR_RUNS: Duration = Duration::from_secs(300);
const FEWEST_RUNS: usize = 10;
/// A difference is followed up with at most this many times the planned runs.
const LONGEST_FOLLOW_UP: usize = 10;
/// The runs without the agent that come first. They show early that a program fails by itself.
const FIRST_SAMPLES: usize = 3;
/// About how many of the later ones join them as samples. The rest are controls.
const LATER_SAMPLES: usize = 10;
/// The sides take turns, so that load and clocks affect both alike. Which runs have the agent:
const TURNS: [bool; 4] = [false, true, true, false];
const STREAMS: [&str; 2] = ["stdout", "stderr"];

/// One run of the program.
pub struct Run {
    pub ending: Ending,
    /// stdout and stderr.
    pub streams: [String; 2],
    pub elapsed: Duration,
}

/// Something that showed only with the agent.
#[derive(Debug)]
pub struct Difference {
    /// None if it is the program's ending.
    pub stream: Option<&'static str>,
    /// How often it showed.
    pub frequency: Frequency,
    /// The lines that show it.
    pub lines: Vec<String>,
    /// Whether the agent is the cause.
    pub conclusion: Conclusion,
}

impl Difference {
    /// A sentence without its full stop.
    pub fn title(&self) -> String {
        self.stream.map_or("the program fails".to_owned(), |stream| format!("{stream} differs"))
    }
}

/// The runs so far.
pub struct Sampling {
    /// Without the agent, and with it.
    runs: [Vec<Run>; 2],
    /// What `java -version` writes on each side, to each stream.
    banners: [[String; 2]; 2],
    /// How many runs with the agent look for differences.
    planned: usize,
}

/// One thing in which some runs with the agent deviate, and no control does.
struct Suspect<'a> {
    /// None for the ending.
    stream: Option<usize>,
    runs: BTreeSet<usize>,
    evidence: BTreeSet<Evidence<'a>>,
    /// None if it is not worth a mention.
    conclusion: Option<Conclusion>,
}

impl Sampling {
    /// `launch` takes whether the run has the agent. It must fail for a run without the agent that
    /// does not end with success.
    pub fn run(
        planned: Option<usize>,
        banners: [[String; 2]; 2],
        mut launch: impl FnMut(bool) -> Result<Run>,
    ) -> Result<(Self, Vec<Difference>)> {
        let first = (0..FIRST_SAMPLES).map(|_| launch(false)).collect::<Result<Vec<_>>>()?;
        let pair = 2 * first.iter().map(|run| run.elapsed).sum::<Duration>() / FIRST_SAMPLES as u32;
        let fitting = TIME_FOR_RUNS.div_duration_f64(pair) as usize;
        let planned = planned.unwrap_or(fitting.clamp(FEWEST_RUNS, USUAL_RUNS));
        let mut this = Self { runs: [first, Vec::new()], banners, planned };
        let limit = planned.max(FEWEST_RUNS).saturating_mul(LONGEST_FOLLOW_UP);
        loop {
            // A comparison reads all runs, so it comes at growing intervals.
            let done = this.runs[1].len();
            let target = (done + done / 4).max(done + 2).max(FEWEST_RUNS);
            let target = target.min(if done < planned { planned } else { limit });
            while this.runs[1].len() < target && !this.has_hung() {
                for has_agent in TURNS {
                    // Each hang costs its whole timeout.
                    if !has_agent || !this.has_hung() {
                        this.runs[usize::from(has_agent)].push(launch(has_agent)?);
                    }
                }
            }
            let (done, suspects) = (this.runs[1].len(), this.suspects());
            let is_proven = suspects.iter().any(|it| it.conclusion == Some(Conclusion::Proven));
            // What is half as frequent as once in the planned runs is beyond their reach anyway.
            let is_open = |it: &Suspect| {
                it.runs.len() * 2 * planned > done || it.conclusion == Some(Conclusion::Undecided)
            };
            if is_proven || done >= limit || done >= planned && !suspects.iter().any(is_open) {
                let differences = this.differences(suspects);
                return Ok((this, differences));
            }
        }
    }

    /// How many runs there were without the agent, and with it.
    pub fn counts(&self) -> [usize; 2] {
        self.runs.each_ref().map(Vec::len)
    }

    /// How many runs with the agent looked for differences. Later ones only followed those up.
    pub fn searched(&self) -> usize {
        self.planned.min(self.runs[1].len())
    }

    /// In how many lines of the first run something is constant, and how many it has.
    pub fn compared_lines(&self) -> [usize; 2] {
        let mut counts = [0, 0];
        for stream in 0..STREAMS.len() {
            let [without, _] = self.outputs(stream);
            counts[0] += OutputComparison::of(&Vec::from_iter(&without), &[]).compared_lines.len();
            counts[1] += without[0].len();
        }
        counts
    }

    /// The lines that the agent writes with any program, each after the name of its stream.
    pub fn own_output(&self) -> Vec<String> {
        let of = |(stream, name): (usize, &str)| {
            let jvms = BTreeSet::from_iter(self.banners[0][stream].lines().map(shape));
            let own = self.banners[1][stream].lines().filter(|line| !jvms.contains(&shape(line)));
            Vec::from_iter(own.map(|line| format!("{name}: {line}")))
        };
        STREAMS.into_iter().enumerate().flat_map(of).collect()
    }

    fn has_hung(&self) -> bool {
        self.runs[1].last().is_some_and(|run| run.ending == Ending::Hang)
    }

    /// Each side's outputs. The lines that come with any program are left out.
    fn outputs(&self, stream: usize) -> [Vec<Output<'_>>; 2] {
        let all = |side: usize| self.runs[side].iter().map(|run| run.streams[stream].lines());
        if self.banners.iter().all(|banner| banner[stream].is_empty()) {
            return [0, 1].map(|side| all(side).map(Vec::from_iter).collect());
        }
        [0, 1].map(|side| {
            let mut banner = BTreeMap::<_, usize>::new();
            self.banners[side][stream]
                .lines()
                .for_each(|it| *banner.entry(shape(it)).or_default() += 1);
            // An agent may repeat a line of its own, but must not hide those of the program.
            let mut repeatable = BTreeSet::from_iter(banner.keys().cloned());
            for line in all(0).flatten() {
                repeatable.remove(&shape(line));
            }
            let programs = |lines: std::str::Lines<'_>| -> Vec<bool> {
                let mut banner = banner.clone();
                let is_programs = |shape| match banner.get_mut(&shape) {
                    Some(_) if repeatable.contains(&shape) => false,
                    Some(left @ 1..) => {
                        *left -= 1;
                        false
                    }
                    _ => true,
                };
                lines.map(shape).map(is_programs).collect()
            };
            let kept = all(side).map(|lines| lines.clone().zip(programs(lines)));
            kept.map(|it| it.filter_map(|(line, keep)| keep.then_some(line)).collect()).collect()
        })
    }

    fn suspects(&self) -> Vec<Suspect<'_>> {
        let [without, with] = self.counts();
        // The samples are spread over the whole time, in which a clock's reading changes.
        let stride = (without / LATER_SAMPLES).max(3);
        let is_sample = |run: &usize| *run < FIRST_SAMPLES || (run + 1).is_multiple_of(stride);
        let (samples, controls): (Vec<_>, Vec<_>) = (0..without).partition(is_sample);
        let (mut suspects, mut accidents) = (Vec::new(), 0);
        for stream in 0..STREAMS.len() {
            let [without, with] = self.outputs(stream);
            let samples = Vec::from_iter(samples.iter().map(|run| &without[*run]));
            let others =
                Vec::from_iter(with.iter().chain(controls.iter().map(|run| &without[*run])));
            for (runs, evidence) in OutputComparison::of(&samples, &others).deviations {
                if runs.last() >= Some(&with.len()) {
                    accidents += 1;
                } else if runs.first() < Some(&self.planned) {
                    suspects.push(Suspect {
                        stream: Some(stream),
                        runs,
                        evidence,
                        conclusion: None,
                    });
                }
            }
        }
        for suspect in &mut suspects {
            let count = suspect.runs.len();
            // The more there is that varies, the more opportunities chance has.
            let chance = Frequency { counts: [0, count], runs: [controls.len(), with] }.chance();
            let chance = chance * f64::from(1 + accidents);
            let is_content =
                suspect.evidence.first().is_some_and(|it| it.precision < Precision::Position);
            suspect.conclusion = match chance {
                ..=PROOF => Some(Conclusion::Proven),
                ..=SUSPICION => Some(Conclusion::Undecided),
                _ if accidents == 0 && count > 1 && is_content => Some(Conclusion::Undecided),
                _ if accidents == 0 => Some(Conclusion::Chance),
                _ => None,
            };
        }
        suspects.extend(self.failures());
        suspects
    }

    /// A program does not crash or hang by chance, and no other failure is dismissed.
    fn failures(&self) -> Option<Suspect<'_>> {
        let endings = || self.runs[1].iter().map(|run| &run.ending);
        let failed = endings().enumerate().filter(|(_, ending)| **ending != Ending::Success);
        let runs = BTreeSet::from_iter(failed.map(|(run, _)| run));
        let is_proven = endings().any(|it| matches!(it, Ending::Crash(_) | Ending::Hang))
            || Frequency { counts: [0, runs.len()], runs: self.counts() }.chance() <= PROOF;
        let conclusion = Some(if is_proven { Conclusion::Proven } else { Conclusion::Undecided });
        (!runs.is_empty()).then(|| Suspect {
            stream: None,
            runs,
            evidence: BTreeSet::new(),
            conclusion,
        })
    }

    /// One for the ending and one for each stream, of those with the gravest conclusion.
    fn differences(&self, suspects: Vec<Suspect>) -> Vec<Difference> {
        let Some(conclusion) = suspects.iter().filter_map(|it| it.conclusion).min() else {
            return Vec::new();
        };
        let gravest =
            Vec::from_iter(suspects.iter().filter(|it| it.conclusion == Some(conclusion)));
        // What comes in the very same runs belongs to it, such as the message of a failure.
        let belongs = |it: &&Suspect| gravest.iter().any(|grave| grave.runs == it.runs);
        let difference = |stream: Option<usize>| {
            let own =
                Vec::from_iter(suspects.iter().filter(|it| it.stream == stream).filter(belongs));
            let runs = BTreeSet::from_iter(own.iter().flat_map(|it| &it.runs));
            let first = runs.first().copied()?;
            let lines = match stream {
                Some(_) => {
                    let shown = own.iter().filter(|it| it.runs.contains(first));
                    describe(shown.flat_map(|it| &it.evidence).copied())
                }
                None => {
                    let endings = runs.iter().map(|run| &self.runs[1][**run].ending);
                    // The headlines of one crash differ in their addresses.
                    let lines = endings.map(|ending| format!("+{ending}"));
                    let lines = BTreeMap::from_iter(lines.map(|it| (shape(&it).concat(), it)));
                    lines.into_values().collect()
                }
            };
            let frequency = Frequency { counts: [0, runs.len()], runs: self.counts() };
            Some(Difference { stream: stream.map(|it| STREAMS[it]), frequency, lines, conclusion })
        };
        [None, Some(0), Some(1)].into_iter().filter_map(difference).collect()
    }
}
