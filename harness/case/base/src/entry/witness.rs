//! The agent as a witness of its own start and end, for cases about how agents are loaded.
//!
//! A witness runs no case, so its options are free. See [`Jvm::witness`] for what it reports.

use crate::agent::events::{Event, VMDeath, VMInit, VMStart};
use crate::agent::journal::{self, Kind};
use crate::agent::sys::{JavaVM, jint};
use crate::agent::{self, Jni, Jvmti, Phase, Result, read_text};
use crate::protocol::WITNESS_VARIABLE;
use crate::{Failure, Jvm, Outcome};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::c_char;
use std::path::PathBuf;
use std::sync::OnceLock;

/// The environment and the name of this copy of the library.
static WITNESS: OnceLock<(Jvmti, String)> = OnceLock::new();

impl Jvm {
    /// A copy in which the suite's library, wherever the case has it loaded, is a witness.
    #[must_use]
    pub fn with_witnesses(&self) -> Self {
        self.with(|setup| setup.environment.push((WITNESS_VARIABLE.to_owned(), "1".to_owned())))
    }

    /// Makes a copy of the suite's library, with state of its own, that `-agentlib` knows by `name`.
    ///
    /// As a witness it reports the fact `options`, and a fact `call` such as `first VMInit Live`
    /// for each entry point and for `VMStart`, `VMInit` and `VMDeath`: its options up to the first
    /// comma, what was called, and the phase. If its options end in `,return=N`, it returns N.
    pub fn witness(&self, name: &str) -> Outcome<PathBuf> {
        let copy = self.scratch()?.join(format!("{DLL_PREFIX}{name}{DLL_SUFFIX}"));
        std::fs::copy(self.agent_library()?, &copy).map_err(Failure::harness)?;
        std::path::absolute(copy).map_err(Failure::harness)
    }
}

pub(super) fn is_wanted() -> bool {
    std::env::var_os(WITNESS_VARIABLE).is_some()
}

fn testify(call: &str) -> Result<()> {
    if let Some((env, name)) = WITNESS.get() {
        journal::record(Kind::Fact, format_args!("call = {name} {call} {:?}", env.get_phase()?));
    }
    Ok(())
}

fn watch<E: Event>(env: Jvmti) -> Result<()> {
    env.on(|_, _: E| testify(E::KIND.name))?;
    env.enable::<E>(None)
}

/// # Safety
///
/// The arguments are those that the JVM passed to `entry_point`.
pub(super) unsafe fn start(
    entry_point: &str,
    java_vm: *mut JavaVM,
    options: *const c_char,
) -> jint {
    let status = journal::guard(entry_point, || -> Result<jint> {
        // SAFETY: the JVM passes itself, and null or a C string.
        let options = unsafe {
            agent::init(java_vm);
            read_text(options)?
        };
        let shown = options.as_deref().unwrap_or("a null pointer");
        journal::record(Kind::Fact, format_args!("options = {shown}"));
        let options = options.unwrap_or_default();
        let env = Jvmti::new()?;
        WITNESS.get_or_init(|| (env, options.split(',').next().unwrap_or_default().to_owned()));
        testify(entry_point)?;
        if env.get_phase()? == Phase::Live {
            Jni::current()?;
        }
        if let Some(Ok(status)) = options.rsplit_once(",return=").map(|(_, status)| status.parse())
        {
            // The JVM may unload a library that fails, so it must leave no callbacks behind.
            return Ok(status);
        }
        watch::<VMStart>(env)?;
        watch::<VMInit>(env)?;
        watch::<VMDeath>(env).map(|()| 0)
    });
    status.unwrap_or(-1)
}

pub(super) fn unload() {
    journal::guard("Agent_OnUnload", || testify("Agent_OnUnload"));
}
