//! Has insta read and write snapshot files.

use anyhow::{Context, Result, anyhow};
use jvm_conform_base::Declaration;
use jvm_conform_results::replace_file;
use std::path::Path;
use std::sync::Once;

/// The text of a snapshot, without its header.
pub fn read(path: &Path) -> Result<String> {
    let snapshot = insta::Snapshot::from_file(path)
        .map_err(|error| anyhow!("cannot read {}: {error}", path.display()))?;
    Ok(snapshot.as_text().with_context(|| format!("{} holds no text", path.display()))?.to_string())
}

/// insta writes a snapshot only as it asserts one, so it does that in an empty folder.
pub fn write(path: &Path, declaration: &Declaration, text: &str) -> Result<()> {
    static CONFIGURE: Once = Once::new();
    // SAFETY: the harness reads its environment only through the standard library, which locks it.
    CONFIGURE.call_once(|| unsafe {
        std::env::set_var("INSTA_UPDATE", "always");
        std::env::set_var("INSTA_OUTPUT", "none");
    });
    let folder = tempfile::tempdir()?;
    insta::with_settings!({
        snapshot_path => std::path::absolute(folder.path())?,
        prepend_module_to_snapshot => false,
        omit_expression => true,
        description => declaration.rule,
    }, { insta::assert_snapshot!("draft", text) });
    let draft = std::fs::read_to_string(folder.path().join("draft.snap"))?;
    // insta names this file as the source, and a reviewer needs that of the case.
    let source = draft.lines().find(|line| line.starts_with("source: ")).context("no source")?;
    let file = draft.replacen(source, &format!("source: {}", declaration.file), 1);
    replace_file(path, |out| Ok(out.write_all(file.as_bytes())?))
}
