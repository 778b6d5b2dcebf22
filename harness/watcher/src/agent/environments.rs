//! Tells the JVMTI environments of the user's agents from the others.

use super::libraries::Location;
use super::{gap, locked, log, watcher};
use crate::{Incident, Kind};
use jvm_conform_jvmti::sys::jvmtiEventCallbacks;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

pub const EVENT_SLOTS: usize = size_of::<jvmtiEventCallbacks>() / size_of::<usize>();
const MOST_WATCHED: usize = 256;

/// An environment that is watched.
pub struct Environment {
    /// 0 while this slot is free.
    address: AtomicUsize,
    /// Whether it is that of a Java agent, so that the JDK's own library makes the calls.
    is_java: AtomicBool,
    /// What the agent has asked the JVM to call.
    pub callbacks: [AtomicUsize; EVENT_SLOTS],
}

static WATCHED: [Environment; MOST_WATCHED] = [const {
    Environment {
        address: AtomicUsize::new(0),
        is_java: AtomicBool::new(false),
        callbacks: [const { AtomicUsize::new(0) }; _],
    }
}; _];
/// How many slots have ever been taken.
static TAKEN: AtomicUsize = AtomicUsize::new(0);
/// A cache of the environments that are not watched.
static IGNORED: [AtomicUsize; 251] = [const { AtomicUsize::new(0) }; _];
/// Where the libraries of the native agents are loaded. Its lock also guards the taking of a slot.
static LIBRARIES: Mutex<Vec<usize>> = Mutex::new(Vec::new());

/// Whether a native agent's JVMTI calls have come from this library.
pub fn is_an_agents(location: &Location) -> bool {
    locked(&LIBRARIES).contains(&location.base)
}

/// The JVM may give the address of a disposed environment to another agent.
pub fn forget(address: usize) {
    IGNORED[address % IGNORED.len()].store(0, SeqCst);
    Environment::at(address).inspect(|it| it.address.store(0, SeqCst));
}

impl Environment {
    pub fn at(address: usize) -> Option<&'static Self> {
        WATCHED[..TAKEN.load(SeqCst)].iter().find(|it| it.address.load(SeqCst) == address)
    }

    /// An environment belongs to the library that first calls with it.
    pub fn of_call(address: usize, caller: usize) -> Option<&'static Self> {
        Self::at(address).or_else(|| {
            let ignored = &IGNORED[address % IGNORED.len()];
            if ignored.load(SeqCst) == address || address == watcher().env.pointer().addr() {
                return None;
            }
            // The JVM also seems to call where an agent's function ends with a jump.
            let location = Location::of(caller).filter(|it| !it.is_the_jvm())?;
            if watcher().options.own_libraries.iter().any(|own| own == location.file_name()) {
                ignored.store(address, SeqCst);
                return None;
            }
            Self::watch(address, &location)
        })
    }

    fn watch(address: usize, location: &Location) -> Option<&'static Self> {
        let is_java = location.file_name() == "libinstrument.so";
        let mut libraries = locked(&LIBRARIES);
        if let known @ Some(_) = Self::at(address) {
            return known;
        }
        if !is_java && !libraries.contains(&location.base) {
            libraries.push(location.base);
            log::add(Incident::new(Kind::NativeAgent, location.file_name()), 1);
        }
        let Some(index) = WATCHED.iter().position(|it| it.address.load(SeqCst) == 0) else {
            gap(&format!("more than {MOST_WATCHED} JVMTI environments at once"));
            return None;
        };
        let slot = &WATCHED[index];
        slot.is_java.store(is_java, SeqCst);
        slot.address.store(address, SeqCst);
        TAKEN.fetch_max(index + 1, SeqCst);
        Some(slot)
    }

    pub fn is_java(&self) -> bool {
        self.is_java.load(SeqCst)
    }
}
