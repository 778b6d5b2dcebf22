//! Finds the lines of an observed value that other JDKs do not have.

use jvm_conform_results::Row;
use similar::{ChangeTag, TextDiff};

/// How many equal lines stay in view on each side of one that differs.
const CONTEXT: usize = 3;

/// Consecutive lines that are shown alike.
pub(super) struct Passage {
    pub text: String,
    pub lines: usize,
    /// The columns that lack them, parted by spaces.
    pub differs_from: String,
    /// Whether they are so far from any difference that they are shown only on request.
    pub is_folded: bool,
}

pub(super) fn passages(row: &Row, key: &str, value: &str) -> Vec<Passage> {
    let lines = Vec::from_iter(value.lines());
    let mut lacking = vec![Vec::new(); lines.len()];
    for (column, cell) in row.cells.iter().enumerate() {
        let other = cell.judged().and_then(|result| result.observed.get(key));
        let Some(other) = other.filter(|other| *other != value) else { continue };
        let other = Vec::from_iter(other.lines());
        let diff = TextDiff::from_slices(&lines, &other);
        let own = diff.iter_all_changes().filter(|change| change.tag() == ChangeTag::Delete);
        own.filter_map(|it| it.old_index()).for_each(|it| lacking[it].push(column.to_string()));
    }
    let differ = |lines: &[Vec<String>]| lines.iter().any(|columns| !columns.is_empty());
    let has_differences = differ(&lacking);
    let look = |index: &usize| {
        let near = &lacking[index.saturating_sub(CONTEXT)..lines.len().min(index + CONTEXT + 1)];
        (&lacking[*index], has_differences && !differ(near))
    };
    let passage = |indices: &[usize]| {
        let (columns, is_far) = look(&indices[0]);
        Passage {
            text: indices.iter().flat_map(|index| [lines[*index], "\n"]).collect(),
            lines: indices.len(),
            differs_from: columns.join(" "),
            is_folded: is_far && indices.len() > CONTEXT,
        }
    };
    Vec::from_iter(0..lines.len()).chunk_by(|a, b| look(a) == look(b)).map(passage).collect()
}
