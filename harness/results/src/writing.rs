//! Writes reports so that a failure damages no earlier one.

use anyhow::{Context, Result, ensure};
use std::fs;
use std::io::{BufWriter, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The file that a write to this path makes or replaces, behind any symbolic links.
pub fn target_of(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.with_file_name(link.read_link().ok()?));
    let start = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let last =
        std::iter::successors(Some(start), follow).take(MOST_LINKS).last().unwrap_or_default();
    let in_real_folder = || Some(last.parent()?.canonicalize().ok()?.join(last.file_name()?));
    in_real_folder().unwrap_or(last)
}

/// The draft has the mode of the file that it is to replace.
fn draft_beside(path: &Path) -> Result<tempfile::NamedTempFile> {
    ensure!(!path.is_dir(), "it is a folder");
    let folder = path.parent().context("it is in no folder")?;
    fs::create_dir_all(folder)?;
    // The umask narrows this, as it would for a plain file.
    let draft = tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    if let Ok(earlier) = path.metadata() {
        // Only root may give a file away, and only a member may give it to a group.
        let _ = fchown(&draft, None, Some(earlier.gid()));
        let _ = fchown(&draft, Some(earlier.uid()), None);
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    Ok(draft)
}

/// Whether a report with this path goes to standard output.
pub fn is_stdout(path: &Path) -> bool {
    path == "-" || path == "/dev/stdout"
}

/// A pipe or a device, such as `/dev/stdout`, is written to and never replaced.
pub fn is_stream(path: &Path) -> bool {
    ["/dev/fd", "/dev/stderr"].iter().any(|descriptor| path.starts_with(descriptor))
        || path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// Finds out before a long run that its report could not be written.
pub fn check_writable(path: &Path) -> Result<()> {
    if is_stdout(path) || is_stream(path) {
        return Ok(());
    }
    ensure!(
        !path.to_string_lossy().ends_with('/'),
        "cannot write {}: it is a folder",
        path.display()
    );
    draft_beside(&target_of(path))
        .map(drop)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a file so that a failure leaves the earlier one whole. The file keeps its mode.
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
        let target = target_of(path);
        let draft = draft_beside(&target)?;
        fill(&mut draft.as_file())?;
        Ok(draft.persist(target).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
