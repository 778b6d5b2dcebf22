//! Gives each guest a class that calls its `main` directly. From JDK 18 on, a call by reflection
//! first generates method handles, which takes a quarter of a short launch.

use anyhow::{Result, anyhow};
use jvm_conform_classes::{has_constant, replace_constant};
use std::fs;
use std::path::Path;

/// Writes `package/conform$Guest.class` beside each `package/Guest.class` that may have a `main`.
pub fn write(classes: &Path) -> Result<()> {
    let template = fs::read(classes.join("conform/Starter.class"))?;
    for entry in walkdir::WalkDir::new(classes).into_iter().collect::<Result<Vec<_>, _>>()? {
        let path = entry.path().strip_prefix(classes)?.to_string_lossy();
        // A class file writes some other characters unlike UTF-8. Reflection is left for those.
        let guest = path.strip_suffix(".class").filter(|name| name.is_ascii());
        let Some(guest) = guest.filter(|name| !name.starts_with("conform/")) else { continue };
        if has_constant(&fs::read(entry.path())?, "main").unwrap_or(false) {
            let (package, name) = guest.split_at(guest.rfind('/').map_or(0, |slash| slash + 1));
            let starter = format!("{package}conform${name}");
            let bytes = renamed(&template, "conform/Starter", &starter)?;
            let bytes = renamed(&bytes, "conform/StartedGuest", guest)?;
            fs::write(classes.join(starter + ".class"), bytes)?;
        }
    }
    Ok(())
}

fn renamed(class: &[u8], old: &str, new: &str) -> Result<Vec<u8>> {
    replace_constant(class, old, new).map_err(|failure| anyhow!("the starter: {}", failure.message))
}
