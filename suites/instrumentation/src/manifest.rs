//! The attributes of an agent's manifest.

mod abilities;
mod boot_class_path;
mod launcher_agent;
mod syntax;
