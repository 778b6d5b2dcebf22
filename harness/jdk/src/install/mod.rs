//! Finds the JDKs on this machine, and installs others from conda-forge.

mod conda;
mod home;
mod installed;
mod name;
mod vendor;

pub use conda::package as conda_package;
pub use home::{default_home, find_home};
pub(crate) use installed::check_c_library;
pub use installed::declared_vm;
pub use name::{
    declared_version, installed_homes, installed_versions, locate, locate_default, offered_versions,
};

/// The guests are written for this release.
pub const OLDEST_RELEASE: u32 = 8;
