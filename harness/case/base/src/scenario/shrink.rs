//! Finds a smaller scenario that still fails, without knowing how a scenario is run.
//!
//! The shrinkers of property-testing crates work only on values that they have just generated, and
//! drop one element at a time. A scenario may come from a file, and each try starts a JVM, so this
//! is delta debugging: it drops large parts first.

use super::{Scenario, Step};

impl Scenario {
    /// Drops steps, then values, and then arguments, for as long as `fails` accepts the rest.
    #[must_use]
    pub fn shrunk(self, mut fails: impl FnMut(&Self) -> bool) -> Self {
        let mut fails = |steps: &[Step]| fails(&Self { steps: steps.to_vec() });
        let mut steps = fewest(self.steps, &mut fails);
        for index in 0..steps.len() {
            for (key, values) in steps[index].arguments.clone() {
                let with = |values: &[String]| {
                    let mut changed = steps.clone();
                    changed[index] = changed[index].clone().with_each(&key, values);
                    changed
                };
                steps = with(&fewest(values, |values| fails(&with(values))));
            }
        }
        Self { steps }
    }
}

/// Tries to do without each half, then without each quarter, and so on. Later items go first, since
/// they may depend on earlier ones.
fn fewest<T: Clone>(mut items: Vec<T>, mut fails: impl FnMut(&[T]) -> bool) -> Vec<T> {
    let mut size = items.len();
    while size > 0 {
        size = size.min(items.len()).div_ceil(2).max(1);
        let (before, mut end) = (items.len(), items.len());
        while end > 0 {
            let start = end.saturating_sub(size);
            let rest = [&items[..start], &items[end..]].concat();
            if fails(&rest) {
                items = rest;
            }
            end = start;
        }
        if size == 1 && items.len() == before {
            break;
        }
    }
    items
}

#[test]
fn only_what_the_failure_needs_is_left() {
    let noise = |count| String::from_iter((0..count).map(|it| format!("noise n={it}\n")));
    let text = format!("{}-Xint\n{}Get by=actor slot=1,2,3,4\n{}", noise(40), noise(70), noise(9));
    let needed: Scenario = "-Xint\nGet slot=3\n".parse().unwrap();
    let mut tries = 0;
    let shrunk = text.parse::<Scenario>().unwrap().shrunk(|it| {
        tries += 1;
        it.has(&needed.steps)
    });
    assert_eq!(shrunk, needed);
    assert!(tries < 40, "{tries} tries");
}
