//! Chooses the trials of some cases. The seed alone decides them, whatever their results and their timing.

use super::{Hunt, Trial};
use crate::gate::{Circumstances, Gate};
use fastrand::Rng;
use jvm_conform_base::{Case, Condition, Setup};
use jvm_conform_results::Shard;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Planner {
    /// Each with the number of its trials under each condition.
    cases: Vec<(Arc<Case>, Vec<u32>)>,
    /// Those under which some case can run here.
    conditions: Vec<&'static Condition>,
    /// The trials of each pair that can be, by the indices in ascending order.
    pairs: BTreeMap<(usize, usize), u32>,
    /// A trial has one of these numbers of conditions.
    at_once: &'static [usize],
    random: Rng,
    shard: Option<Shard>,
    /// The trials have consecutive seeds after this one, so a generator can take its features in turn.
    first_seed: u64,
    planned: u64,
}

fn under(conditions: Vec<&'static Condition>) -> Circumstances {
    Circumstances { conditions, ..Circumstances::default() }
}

impl Planner {
    pub fn new(hunt: &Hunt, cases: Vec<Arc<Case>>, at_once: &'static [usize], gate: Gate) -> Self {
        // The case that asks least and allows most.
        let mut modest = Setup::default();
        (modest.guest, modest.checks_inside, modest.is_about_threads) =
            (Some("Guest".to_owned()), true, true);
        let can_be = |conditions: &[&'static Condition]| {
            under(conditions.to_vec()).combine(&modest, gate).is_ok()
        };
        let mut conditions = hunt.conditions.clone();
        conditions.retain(|it| {
            can_be(&[it]) && cases.iter().any(|case| under(vec![it]).admits(case, gate))
        });
        let indices =
            (0..conditions.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
        let pairs =
            indices.filter(|(first, second)| can_be(&[conditions[*first], conditions[*second]]));
        let mut random = Rng::with_seed(hunt.seed);
        Self {
            cases: cases.into_iter().map(|case| (case, vec![0; conditions.len()])).collect(),
            pairs: pairs.map(|pair| (pair, 0)).collect(),
            conditions,
            at_once,
            // Small enough for each reader of JSON.
            first_seed: random.u32(..).into(),
            random,
            shard: hunt.shard,
            planned: 0,
        }
    }

    pub fn conditions(&self) -> impl Iterator<Item = &'static str> {
        self.conditions.iter().map(|condition| condition.name)
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.pairs
            .keys()
            .map(|(first, second)| (self.conditions[*first].name, self.conditions[*second].name))
    }

    pub(super) fn next(&mut self, gate: Gate) -> Trial {
        loop {
            let is_own = self.shard.is_none_or(|shard| shard.has(self.planned));
            let trial = self.plan(gate);
            if is_own {
                return trial;
            }
        }
    }

    /// Takes the cases in turn, each with the conditions that make most new pairs, and then with
    /// those that it has met least.
    fn plan(&mut self, gate: Gate) -> Trial {
        let place = (self.planned % self.cases.len() as u64) as usize;
        if place == 0 {
            self.random.shuffle(&mut self.cases);
        }
        self.planned += 1;
        let (case, met) = &self.cases[place];
        let mut candidates = Vec::from_iter(0..self.conditions.len());
        self.random.shuffle(&mut candidates);
        let circumstances =
            |indices: &[usize]| under(indices.iter().map(|it| self.conditions[*it]).collect());
        let (size, mut chosen) =
            (self.at_once[self.random.usize(..self.at_once.len())], Vec::<usize>::new());
        while chosen.len() < size {
            let tries = |a: usize, b: usize| self.pairs.get(&(a.min(b), a.max(b))).copied();
            candidates.retain(|it| chosen.iter().all(|other| tries(*it, *other).is_some()));
            candidates.sort_by_cached_key(|&it| {
                let partners =
                    if chosen.is_empty() { Vec::from_iter(0..met.len()) } else { chosen.clone() };
                let new_pairs =
                    partners.iter().filter(|other| tries(it, **other) == Some(0)).count();
                let so_far: u32 = chosen.iter().filter_map(|other| tries(it, *other)).sum();
                // A first condition with new pairs would be taken for ever if no case allowed them.
                Reverse(if chosen.is_empty() {
                    (met[it], Reverse(new_pairs.min(1)), 0)
                } else {
                    (0, Reverse(new_pairs), met[it] * 4 + so_far)
                })
            });
            let fitting = std::iter::from_fn(|| candidates.pop()).find_map(|candidate| {
                let mut more = [&chosen[..], &[candidate]].concat();
                more.sort_unstable();
                circumstances(&more).admits(case, gate).then_some(more)
            });
            let Some(more) = fitting else { break };
            chosen = more;
        }
        let seed = self.first_seed + self.planned;
        let trial = Trial {
            case: Arc::clone(case),
            under: Circumstances { seed, ..circumstances(&chosen) },
        };
        for (rank, first) in chosen.iter().enumerate() {
            self.cases[place].1[*first] += 1;
            chosen[rank + 1..]
                .iter()
                .for_each(|second| *self.pairs.entry((*first, *second)).or_default() += 1);
        }
        trial
    }
}
