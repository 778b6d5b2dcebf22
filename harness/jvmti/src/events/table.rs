//! The handlers of each environment.
//!
//! A callback gets only its environment's address, and the local storage there is the case's to
//! use, so the tables are found by that address.

use crate::Jvmti;
use crate::sys::{JVMTI_MIN_EVENT_TYPE_VAL, jvmtiEnv, jvmtiEventCallbacks};
use std::any::Any;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::{Arc, RwLock};

type Handler = Arc<dyn Any + Send + Sync>;

/// By event number, the address of the C function and the closure behind it.
type Table = BTreeMap<i32, (usize, Handler)>;

/// Never held across a call into the JVM, where a thread can be suspended. A handler may own Java
/// objects, so it is dropped after the lock.
static TABLES: RwLock<Vec<(Jvmti, Table)>> = RwLock::new(Vec::new());
const UNPOISONED: &str = "nothing panics under this lock";

pub(super) fn handler(env: *mut jvmtiEnv, event: i32) -> Option<(Jvmti, Handler)> {
    let tables = TABLES.read().expect(UNPOISONED);
    let (env, table) = tables.iter().find(|(owner, _)| owner.raw.pointer == env)?;
    Some((*env, Arc::clone(&table.get(&event)?.1)))
}

pub(super) fn set(env: Jvmti, event: i32, callback: *const c_void, handler: Handler) {
    let mut tables = TABLES.write().expect(UNPOISONED);
    let index = tables.iter().position(|(owner, _)| *owner == env).unwrap_or_else(|| {
        tables.push((env, Table::new()));
        tables.len() - 1
    });
    let _replaced = tables[index].1.insert(event, (callback as usize, handler));
    drop(tables);
}

/// The C table with the callbacks of the chosen events.
pub(super) fn callbacks(env: Jvmti, is_chosen: impl Fn(i32) -> bool) -> jvmtiEventCallbacks {
    let mut callbacks: jvmtiEventCallbacks = [std::ptr::null(); _];
    let tables = TABLES.read().expect(UNPOISONED);
    let own = tables.iter().filter(|(owner, _)| *owner == env).flat_map(|(_, table)| table);
    for (event, (callback, _)) in own.filter(|(event, _)| is_chosen(**event)) {
        callbacks[(event - JVMTI_MIN_EVENT_TYPE_VAL) as usize] = *callback as *const c_void;
    }
    callbacks
}

pub(crate) fn forget(env: Jvmti) {
    let mut tables = TABLES.write().expect(UNPOISONED);
    let index = tables.iter().position(|(owner, _)| *owner == env);
    let _removed = index.map(|index| tables.swap_remove(index));
    drop(tables);
}
