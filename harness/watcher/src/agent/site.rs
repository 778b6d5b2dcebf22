//! The places in an agent's code from which it calls.

use super::libraries::Location;
use super::log::{self, Entry};
use super::scope::Origin;
use super::{HAS_STARTED, locked};
use crate::{Frame, Incident, Kind};
use foldhash::HashMap;
use std::cell::Cell;
use std::ffi::c_void;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex};

const MOST_FRAMES: usize = 12;
/// With more, recursion is the cause, and the depth of the stack no longer tells sites apart.
const MOST_SITES: usize = 10_000;
const ON_LOAD: &str = "Agent_OnLoad";
const ON_UNLOAD: &str = "Agent_OnUnload";
const ENTRY_POINTS: [&str; 3] = [ON_LOAD, "Agent_OnAttach", ON_UNLOAD];
const SINGLE_EVENTS: [&str; 3] = ["VMStart", "VMInit", "VMDeath"];

/// Where one function is called, by one path through one callback.
pub struct Site {
    pub function: &'static str,
    /// Empty if it is in none, as in a native method.
    pub callback: &'static str,
    frames: Vec<Frame>,
    /// Saves the log a comparison of stacks, where a fault repeats with each event.
    entries: Mutex<Vec<(Kind, String, &'static Entry)>>,
}

/// The addresses of the function's name, the caller and the callback's name, and the depth.
type Key = [usize; 4];

static SITES: LazyLock<Mutex<HashMap<Key, &'static Site>>> = LazyLock::new(Mutex::default);

thread_local! {
    static RECENT: [Cell<Option<(Key, &'static Site)>>; 31] = const { [const { Cell::new(None) }; _] };
}

impl Origin<'_> {
    /// Walks the stack only for the first call from there.
    pub fn site(&self) -> &'static Site {
        let callback = self.scope.map_or(0, |scope| scope.name.as_ptr().addr());
        let key = [self.function.as_ptr().addr(), self.caller, callback, self.depth];
        RECENT.with(|recent| {
            let slot = &recent[(self.caller ^ self.depth) % recent.len()];
            let site =
                slot.get().filter(|it| it.0 == key).map_or_else(|| self.find(key), |it| it.1);
            slot.set(Some((key, site)));
            site
        })
    }

    pub fn report(&self, kind: Kind, message: &str) {
        self.site().report(kind, message, 1);
    }

    fn find(&self, mut key: Key) -> &'static Site {
        let mut sites = locked(&SITES);
        if sites.len() > MOST_SITES {
            key[3] = 0;
        }
        sites.entry(key).or_insert_with(|| Box::leak(Box::new(self.new_site())))
    }

    fn new_site(&self) -> Site {
        let addresses = return_addresses().into_iter().skip_while(|it| *it != self.caller).skip(1);
        let own = ([self.caller].into_iter().chain(addresses))
            .map_while(|address| Some((address, Location::of(address - 1)?)))
            .take_while(|(_, location)| !location.is_the_watcher() && !location.is_the_jvm());
        let own = Vec::from_iter(own.take(MOST_FRAMES));
        let is_in = |name: &&str| own.iter().any(|(_, it)| it.symbol.as_deref() == Some(name));
        let callback = (self.scope.map(|scope| scope.name))
            .or(ENTRY_POINTS.into_iter().find(is_in))
            .unwrap_or(if HAS_STARTED.load(Relaxed) { "" } else { ON_LOAD });
        let mut frames = Vec::from_iter(own.into_iter().map(|(address, it)| Frame::Native {
            library: it.library,
            offset: (address - it.base) as u64,
        }));
        if frames.is_empty() {
            frames.extend(self.scope.and_then(|scope| entry_frame(scope.function)));
        }
        Site { function: self.function, callback, frames, entries: Mutex::default() }
    }
}

/// The frame that stands for a function as a whole.
pub fn entry_frame(function: usize) -> Option<Frame> {
    let Location { library, base, .. } = Location::of(function)?;
    Some(Frame::Entry { library, offset: (function - base) as u64 })
}

impl Site {
    pub fn report(&self, kind: Kind, message: &str, count: i64) -> &'static Entry {
        let mut entries = locked(&self.entries);
        if let Some((.., entry)) = entries.iter().find(|it| it.0 == kind && it.1 == message) {
            entry.add(count);
            return entry;
        }
        let incident = Incident {
            message: message.to_owned(),
            callback: self.callback.to_owned(),
            frames: self.frames.clone(),
            ..Incident::new(kind, self.function)
        };
        let entry = log::add(incident, count);
        entries.push((kind, message.to_owned(), entry));
        entry
    }

    /// Whether its callback runs only once, so that nothing it leaves behind can grow.
    pub fn runs_once(&self) -> bool {
        self.is_in_entry_point() || SINGLE_EVENTS.contains(&self.callback)
    }

    pub fn is_in_entry_point(&self) -> bool {
        ENTRY_POINTS.contains(&self.callback)
    }

    pub fn is_in_unload(&self) -> bool {
        self.callback == ON_UNLOAD
    }
}

// SAFETY: these are the signatures in `unwind.h`, whose library `std` links.
unsafe extern "C" {
    fn _Unwind_Backtrace(visit: Visit, addresses: *mut c_void) -> i32;
    fn _Unwind_GetIP(frame: *mut c_void) -> usize;
}

type Visit = unsafe extern "C" fn(*mut c_void, &mut Vec<usize>) -> i32;

/// The walk ends at the first Java frame, which has no unwind table.
fn return_addresses() -> Vec<usize> {
    /// Enough for the frames of the JVM and the watcher that precede the agent's.
    const DEEPEST: usize = 64;
    unsafe extern "C" fn visit(frame: *mut c_void, addresses: &mut Vec<usize>) -> i32 {
        // SAFETY: the unwinder passes a frame.
        addresses.push(unsafe { _Unwind_GetIP(frame) });
        // Anything but 0 ends the walk.
        i32::from(addresses.len() == DEEPEST)
    }
    let mut addresses = Vec::new();
    // SAFETY: the unwinder only passes the reference on.
    unsafe { _Unwind_Backtrace(visit, (&raw mut addresses).cast()) };
    addresses.retain(|address| *address != 0);
    addresses
}
