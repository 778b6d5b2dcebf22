//! Writes reports so that a failure damages no earlier one.

use anyhow::{Context, Result};
use std::fs;
use std::io::{BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

fn draft_beside(path: &Path) -> Result<tempfile::NamedTempFile> {
    anyhow::ensure!(!path.is_dir(), "it is a folder");
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // The umask narrows this, as it would for a plain file.
    Ok(tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)?)
}

/// Whether a report with this path goes to standard output.
pub fn is_stdout(path: &Path) -> bool {
    path == "-" || path == "/dev/stdout"
}

/// A pipe or a device, such as `/dev/stdout`, is written to and never replaced.
fn is_stream(path: &Path) -> bool {
    path.starts_with("/dev") && !path.starts_with("/dev/shm")
        || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// Finds out before a long run that its report could not be written.
pub fn check_writable(path: &Path) -> Result<()> {
    if is_stdout(path) || is_stream(path) {
        return Ok(());
    }
    draft_beside(path).map(drop).with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a file so that a failure leaves the earlier one whole.
pub fn replace_file(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let fill = |file: &mut dyn Write| -> Result<()> {
        let mut writer = BufWriter::new(file);
        fill(&mut writer)?;
        Ok(writer.flush()?)
    };
    let write = || -> Result<()> {
        if is_stdout(path) {
            return fill(&mut std::io::stdout().lock());
        }
        if is_stream(path) {
            return fill(&mut fs::File::options().append(true).open(path)?);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let draft = draft_beside(&target)?;
        fill(&mut draft.as_file())?;
        Ok(draft.persist(target).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
