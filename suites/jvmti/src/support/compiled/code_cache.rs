//! The blobs of generated code in HotSpot's code cache.

use super::Compiler;
use super::tables::{Memory, UNMAPPED, WORD, layout, unreadable};
use jvm_conform_case::prelude::*;
use std::collections::HashMap;
use std::ops::Range;

struct Heap {
    memory: Range<usize>,
    segment_size: usize,
    /// For each segment, how far to go back towards the first of its block, which has 0.
    map: Vec<u8>,
}

pub struct CodeCache {
    pub memory: Memory,
    heaps: Vec<Heap>,
}

impl CodeCache {
    pub fn open() -> Outcome<Self> {
        let memory = Memory::open()?;
        let addresses = if layout("CodeCache::_heap").is_ok() {
            vec![memory.pointer(0, "CodeCache::_heap")?]
        } else {
            let list = memory.pointer(0, "CodeCache::_heaps")?;
            let count =
                memory.field(list, "GrowableArrayBase::_len GenericGrowableArray::_len", 4)?;
            let first = memory.pointer(list, "GrowableArray<int>::_data")?;
            (0..count).map(|at| memory.number(first + at * WORD, WORD)).collect::<Outcome<_>>()?
        };
        let mut heaps = Vec::new();
        for heap in addresses {
            let bound = |space, end| memory.pointer(heap + layout(space)?, end);
            let low = bound("CodeHeap::_memory", "VirtualSpace::_low")?;
            let range = low..bound("CodeHeap::_memory", "VirtualSpace::_high")?;
            let segment_size = 1 << memory.field(heap, "CodeHeap::_log2_segment_size", 1)?;
            let map = bound("CodeHeap::_segmap", "VirtualSpace::_low")?;
            let map = memory.bytes(map, range.len() / segment_size)?;
            heaps.push(Heap { memory: range, segment_size, map });
        }
        Ok(Self { memory, heaps })
    }

    /// The blob that holds this instruction.
    pub fn blob_at(&self, pc: usize) -> Outcome<usize> {
        let outside = || unreadable(format_args!("no code is at {pc:#x}"));
        let heap = self.heaps.iter().find(|heap| heap.memory.contains(&pc)).ok_or_else(outside)?;
        let mut segment = (pc - heap.memory.start) / heap.segment_size;
        while heap.map[segment] != 0 {
            segment = segment.checked_sub(heap.map[segment].into()).ok_or_else(outside)?;
        }
        Ok(heap.memory.start + segment * heap.segment_size + layout("HeapBlock")?)
    }

    pub fn is_named(&self, blob: usize, name: &str) -> Outcome<bool> {
        let text = self.memory.pointer(blob, "CodeBlob::_name")?;
        Ok(self.memory.bytes(text, name.len())? == name.as_bytes())
    }

    /// The method whose bytecodes the blob was compiled from, if any.
    pub fn method_of(&self, blob: usize) -> Outcome<Option<usize>> {
        let method = || self.memory.pointer(blob, "nmethod::_method CompiledMethod::_method");
        self.is_named(blob, "nmethod")?.then(method).transpose()
    }

    /// The compiler that made a method's code. The wrapper of a native method has none.
    pub(super) fn compiler_of(&self, blob: usize) -> Outcome<Option<Compiler>> {
        Ok(match self.memory.field(blob, "nmethod::_comp_level", 1)? {
            1..=3 => Some(Compiler::C1),
            4 => Some(Compiler::Top),
            _ => None,
        })
    }

    /// The methods whose calls now lead to the top tier's code, each with the number of its compilation.
    pub fn installed_by_top_tier(&self) -> Outcome<HashMap<String, usize>> {
        let mut installed = HashMap::new();
        for heap in &self.heaps {
            let segments = heap.memory.clone().step_by(heap.segment_size).zip(&heap.map);
            for (block, _) in segments.filter(|(_, distance)| **distance == 0) {
                match self.installed_in(block) {
                    Ok(found) => installed.extend(found),
                    // A block that is free, or is being filled, points anywhere.
                    Err(failure) if failure.message.contains(UNMAPPED) => {}
                    Err(failure) => return Err(failure),
                }
            }
        }
        Ok(installed)
    }

    fn installed_in(&self, block: usize) -> Outcome<Option<(String, usize)>> {
        let blob = block + layout("HeapBlock")?;
        let Some(method) = self.method_of(blob)? else { return Ok(None) };
        if self.memory.pointer(method, "Method::_code")? != blob
            || self.compiler_of(blob)? != Some(Compiler::Top)
        {
            return Ok(None);
        }
        let number = self.memory.field(blob, "nmethod::_compile_id", 4)?;
        Ok(Some((self.memory.method_name(method)?, number)))
    }
}
