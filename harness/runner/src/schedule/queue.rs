//! Hands out work so that known hangs neither hold up all workers at once nor come last.

use std::collections::VecDeque;

/// One worker in so many takes what may hang first, and the others take it last.
const WAITING_SHARE: usize = 4;

pub(crate) struct Queue<T> {
    may_hang: VecDeque<T>,
    others: VecDeque<T>,
}

impl<T> Queue<T> {
    pub fn new(work: Vec<T>, may_hang: impl FnMut(&T) -> bool) -> Self {
        let (may_hang, others) = work.into_iter().partition(may_hang);
        Self { may_hang, others }
    }

    pub fn next(&mut self, worker: usize) -> Option<T> {
        let Self { may_hang, others } = self;
        let (first, second) = if worker.is_multiple_of(WAITING_SHARE) {
            (may_hang, others)
        } else {
            (others, may_hang)
        };
        first.pop_front().or_else(|| second.pop_front())
    }
}

#[test]
fn one_worker_of_four_begins_with_the_hangs_and_none_idles() {
    let mut queue = Queue::new(vec!["hang 1", "hang 2", "hang 3", "a", "b"], |it| it.len() > 1);
    let taken = [1, 0, 4, 2, 3, 0].map(|worker| queue.next(worker).unwrap_or("nothing"));
    assert_eq!(taken, ["a", "hang 1", "hang 2", "b", "hang 3", "nothing"]);
}
