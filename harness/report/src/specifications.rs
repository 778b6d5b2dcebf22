//! The specifications whose items `covers` can name, and against which coverage is counted.

use jvm_conform_base::{Grid, Manifest};

/// The heading of covered items that belong to none of them.
pub const OTHER_ITEMS: &str = "Flags and Java methods";

/// Each title that a suite of this program declares, with its items.
pub fn all() -> Vec<(&'static str, Vec<&'static str>)> {
    let mut all: Vec<(&str, Vec<&str>)> = Vec::new();
    for declared in Manifest::all().flat_map(|manifest| manifest.specifications) {
        if all.iter().all(|(title, _)| *title != declared.title) {
            all.push((declared.title, (declared.items)()));
        }
    }
    // The linker orders the suites. Parts of one specification keep the order of their suite.
    all.sort_by_key(|(title, _)| title.split(' ').next());
    all
}

/// Each grid once, though several suites may fill it.
pub fn grids() -> Vec<&'static Grid> {
    let mut grids = Vec::from_iter(Manifest::all().flat_map(|manifest| manifest.grids));
    grids.sort_by_key(|grid| grid.title);
    grids.dedup_by_key(|grid| grid.title);
    grids
}
