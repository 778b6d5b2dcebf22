//! Software TSX: runs a program's `xbegin`, `xend`, `xabort` and `xtest` on a CPU without them.
//!
//! [`model`] is the transaction itself and knows no process. `supervisor` applies it to a program
//! through ptrace, [`client`] is that program's side, and `launcher` is the harness's.
//! `docs/software-tsx.md` says what is modelled and what is not.

pub mod client;
#[cfg(feature = "supervisor")]
pub mod launcher;
pub mod model;
#[cfg(all(feature = "supervisor", target_os = "linux", target_arch = "x86_64"))]
mod supervisor;
