//! Keeps track of the memory that JVMTI has given to the agents.
//!
//! Addresses are stored inverted, so that the search for pointers to a block does not find these.

use super::locked;
use super::outputs::Outputs;
use super::scope::Origin;
use super::site::Site;
use crate::Kind;
use foldhash::HashMap;
use std::collections::VecDeque;
use std::sync::{LazyLock, Mutex};

/// So many freed blocks of each shard are held back. Else a second `Deallocate` would mostly find
/// that the address is in use again.
const QUARANTINE: usize = 32;
const LARGEST_IN_QUARANTINE: usize = 1 << 20;

#[derive(Clone, Copy)]
pub struct Block {
    /// The call that has allocated it.
    pub site: &'static Site,
    /// The parameter or the member through which it came.
    pub part: &'static str,
    pub size: usize,
    pub content: Content,
    pub is_freed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Text,
    /// Structures that point to further blocks.
    Pointers,
    Other,
}

#[derive(Default)]
struct Shard {
    blocks: HashMap<usize, Block>,
    quarantine: VecDeque<usize>,
}

static SHARDS: LazyLock<[Mutex<Shard>; 31]> = LazyLock::new(Default::default);

fn shard(address: usize) -> &'static Mutex<Shard> {
    &SHARDS[(address >> 4) % SHARDS.len()]
}

/// Each block with its inverted address.
pub fn all() -> Vec<(usize, Block)> {
    let of =
        |shard| Vec::from_iter(locked::<Shard>(shard).blocks.iter().map(|(at, it)| (*at, *it)));
    SHARDS.iter().flat_map(of).collect()
}

pub fn allocated(address: usize, size: usize, content: Content, outputs: &Outputs) {
    if address == 0 {
        return;
    }
    let block =
        Block { site: outputs.origin.site(), part: outputs.part, size, content, is_freed: false };
    let replaced = locked(shard(address)).blocks.insert(!address, block);
    if let Some(earlier) = replaced.filter(|it| !it.is_freed) {
        let message = "the memory from this call is later given to the C library's free";
        earlier.site.report(Kind::ForeignMemory, message, 1);
    }
}

/// The JVM frees the block from now on. Gives whether it was one of JVMTI's.
pub fn hand_over(address: usize) -> bool {
    locked(shard(address)).blocks.remove(&!address).is_some_and(|it| !it.is_freed)
}

/// Takes the place of `Deallocate`. Gives the block that the JVM is to free now, which is mostly an
/// earlier one. A wrong call is not passed on, so that the run goes on.
pub fn deallocate(address: usize, origin: &Origin) -> Option<usize> {
    let mut guard = locked(shard(address));
    let Shard { blocks, quarantine } = &mut *guard;
    let Some(block) = blocks.get_mut(&!address) else {
        drop(guard);
        origin.report(Kind::ForeignMemory, "the memory is not JVMTI's, or was freed long before");
        return None;
    };
    if std::mem::replace(&mut block.is_freed, true) {
        let message = format!("it came from {}", block.site.function);
        drop(guard);
        origin.report(Kind::FreedTwice, &message);
        return None;
    }
    let due = if block.size > LARGEST_IN_QUARANTINE {
        Some(!address)
    } else {
        quarantine.push_back(!address);
        (quarantine.len() > QUARANTINE).then(|| quarantine.pop_front()).flatten()
    };
    let (inverted, block) = blocks.remove_entry(&due?)?;
    // Its pointers would make blocks look as if the agent still had them.
    if block.content == Content::Pointers {
        // SAFETY: it is a block of this size from JVMTI, which the agent has given up.
        unsafe { (!inverted as *mut u8).write_bytes(0, block.size) };
    }
    Some(!inverted)
}
