//! Tells leaked memory from memory that an agent keeps on purpose, as a leak sanitiser does: a block
//! to which nothing in the process points any more can never be deallocated.

use super::memory::{self, Block, Content};
use super::site::Site;
use crate::Kind;
use foldhash::{HashMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;

/// Kept strings from one place are a hoard if there are at least so many,
const SMALLEST_HOARD: usize = 1000;
/// and each text is there so many times on average. A cache of methods' signatures has about five.
const COPIES_IN_A_HOARD: usize = 30;
const CHUNK: usize = 1 << 18;
const WORD: usize = size_of::<usize>();
const PAGE: usize = 4096;

/// By their inverted addresses, in ascending order.
struct Blocks(Vec<(usize, Block)>);

pub fn find() -> io::Result<()> {
    let mut blocks = memory::all();
    let can_grow = |block: &Block| !block.is_freed && !block.site.runs_once();
    if !blocks.iter().any(|it| can_grow(&it.1)) {
        return Ok(());
    }
    blocks.sort_by_key(|it| it.0);
    let (blocks, memory) = (Blocks(blocks), File::open("/proc/self/mem")?);
    let reached = blocks.reached(&memory)?;
    let mut sites = HashMap::<(*const Site, &str), Vec<(usize, bool)>>::default();
    // Other threads go on, and what they have freed meanwhile is no leak.
    let left = HashSet::from_iter(memory::all().iter().filter(|it| !it.1.is_freed).map(|it| it.0));
    for (index, (inverted, block)) in blocks.0.iter().enumerate() {
        if can_grow(block) && left.contains(inverted) {
            sites.entry((block.site, block.part)).or_default().push((index, reached[index]));
        }
    }
    for own in sites.values() {
        let Block { site, part, .. } = blocks.0[own[0].0].1;
        let kept = own.iter().filter(|it| it.1).map(|it| blocks.0[it.0]);
        let lost = own.len() - kept.clone().count();
        if lost > 0 {
            site.report(Kind::Lost, part, lost as i64);
        }
        let texts = kept.filter(|it| it.1.content == Content::Text);
        let count = texts.clone().count();
        if count >= SMALLEST_HOARD {
            let read = |(inverted, block): (usize, Block)| {
                let mut text = vec![0; block.size];
                memory.read_exact_at(&mut text, !inverted as u64).map(|()| text).ok()
            };
            if HashSet::from_iter(texts.map(read)).len() * COPIES_IN_A_HOARD <= count {
                site.report(Kind::Hoarded, "", count as i64);
            }
        }
    }
    Ok(())
}

impl Blocks {
    /// The index of the block in which an inverted address lies.
    fn containing(&self, inverted: usize) -> Option<usize> {
        let index = self.0.partition_point(|it| it.0 < inverted);
        self.0
            .get(index)
            .filter(|(start, block)| start - inverted < block.size.max(1))
            .map(|_| index)
    }

    /// For each block, whether some word of the process points into it.
    fn reached(&self, memory: &File) -> io::Result<Vec<bool>> {
        let (first, last) = (&self.0[0], &self.0[self.0.len() - 1]);
        let span = first.0.saturating_sub(first.1.size)..=last.0;
        let (mut reached, mut chunk) = (vec![false; self.0.len()], vec![0; CHUNK]);
        for mapping in writable_mappings()? {
            let mut start = mapping.start;
            while start < mapping.end {
                let room = &mut chunk[..CHUNK.min(mapping.end - start)];
                // Another thread may have unmapped a part.
                let length = memory.read_at(room, start as u64).unwrap_or(0);
                for (offset, word) in room[..length].as_chunks::<WORD>().0.iter().enumerate() {
                    let inverted = !usize::from_ne_bytes(*word);
                    if span.contains(&inverted)
                        && let Some(index) = self.containing(inverted)
                    {
                        let holder = self.containing(!(start + offset * WORD));
                        reached[index] |= holder.is_none_or(|it| !self.0[it].1.is_freed);
                    }
                }
                start += length.max(PAGE);
            }
        }
        Ok(reached)
    }
}

/// Those that have any content. ZGC's heap is shared memory, and an agent may keep a pointer in a
/// Java field.
fn writable_mappings() -> io::Result<Vec<Range<usize>>> {
    let (mut mappings, mut current) = (Vec::new(), None);
    for line in String::from_utf8_lossy(&fs::read("/proc/self/smaps")?).lines() {
        let mut words = line.split_whitespace();
        let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let number = |text| usize::from_str_radix(text, 16).ok();
        let range =
            first.split_once('-').and_then(|(start, end)| Some(number(start)?..number(end)?));
        if let Some(range) = range {
            current = second.starts_with("rw").then_some(range);
        } else if ["Rss:", "Swap:"].contains(&first) && second != "0" {
            mappings.extend(current.take());
        }
    }
    Ok(mappings)
}
