//! Unpacks the JDKs of Debian's unstable suite into the cache, and installs nothing.
//!
//! They need that suite's C library, so their programs are pointed at a copy of it. The JDK's own
//! libraries stay as Debian built them.

use anyhow::{Context, Result};
use duct::{Expression, cmd};
use jvm_conform_jdk::Cache;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Once;
use walkdir::WalkDir;

const SECTION: &str = "debian";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const SYSTEM_PACKAGES: [&str; 4] = ["libc6", "libstdc++6", "libgcc-s1", "zlib1g"];
/// The launcher loads these at once, so that no later library brings in this system's own.
const SYSTEM_LIBRARIES: [&str; 7] = [
    "libm.so.6",
    "libdl.so.2",
    "libpthread.so.0",
    "librt.so.1",
    "libgcc_s.so.1",
    "libstdc++.so.6",
    "libz.so.1",
];

/// An apt whose sources and lists are apart from the system's.
pub struct Archive<'a> {
    cache: &'a Cache,
    state: PathBuf,
}

fn output(command: Expression) -> Result<String> {
    command.read().with_context(|| format!("Debian's JDKs need apt and patchelf: {command:?}"))
}

impl<'a> Archive<'a> {
    pub fn open(cache: &'a Cache) -> Result<Self> {
        static UPDATE: Once = Once::new();
        let archive = Self { cache, state: cache.root().join(SECTION).join("apt") };
        let mut updated = Ok(());
        UPDATE.call_once(|| updated = archive.update());
        updated.map(|()| archive)
    }

    fn update(&self) -> Result<()> {
        let mirrors = cmd!("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian");
        let mirrors = output(mirrors)?;
        let mirror =
            mirrors.lines().next().context("apt knows no Debian mirror; run apt-get update")?;
        fs::create_dir_all(self.state.join("lists/partial"))?;
        fs::write(
            self.state.join("sources"),
            format!("deb [signed-by={KEYRING}] {mirror} sid main\n"),
        )?;
        output(self.apt("apt-get", &["update", "--error-on=any"])).map(drop)
    }

    fn apt(&self, program: &str, arguments: &[&str]) -> Expression {
        let state = self.state.display();
        let settings = [
            format!("-oDir::Etc::SourceList={state}/sources"),
            format!("-oDir::Etc::SourceParts={state}/none"),
            format!("-oDir::State::Lists={state}/lists"),
            "-oDir::State::Status=/dev/null".to_owned(),
            format!("-oDir::Cache={state}"),
            "-oAPT::Sandbox::User=root".to_owned(),
        ];
        cmd(
            program,
            settings.iter().map(String::as_str).chain(["-qq"]).chain(arguments.iter().copied()),
        )
    }

    pub fn releases(&self) -> Result<BTreeSet<u32>> {
        let names = output(self.apt("apt-cache", &["pkgnames", "openjdk-"]))?;
        let release =
            |name: &str| name.strip_prefix("openjdk-")?.strip_suffix("-jdk-headless")?.parse().ok();
        Ok(names.lines().filter_map(release).collect())
    }

    /// Gives the JDK's home.
    pub fn unpack(&self, release: u32) -> Result<PathBuf> {
        let own = ["jdk-headless", "jre-headless", "jre-zero"]
            .map(|part| format!("openjdk-{release}-{part}"));
        let description = output(self.apt("apt-cache", &["show", &own[0]]))?;
        let field = |name| description.lines().find_map(|line| line.strip_prefix(name));
        let (version, architecture) = (field("Version: ").zip(field("Architecture: ")))
            .with_context(|| format!("Debian has no JDK {release}"))?;
        let name = version.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
        let home = format!("usr/lib/jvm/java-{release}-openjdk-{architecture}");
        let destination = self.cache.root().join(SECTION).join(&name);
        let entry = self.cache.named_entry(SECTION, &name, |root| {
            eprintln!("note: unpacking Debian's JDK {version} into the cache");
            let downloads = tempfile::tempdir_in(root)?;
            let packages = own.iter().map(String::as_str).chain(SYSTEM_PACKAGES);
            let download: Vec<&str> = ["download"].into_iter().chain(packages).collect();
            output(self.apt("apt-get", &download).dir(downloads.path()))?;
            for package in fs::read_dir(downloads.path())? {
                output(cmd!("dpkg-deb", "--extract", package?.path(), root))?;
            }
            relocate(root, &root.join(&home), &destination)
        })?;
        Ok(entry.join(home))
    }
}

/// Makes the JDK under `root` work once that folder has become `destination`.
fn relocate(root: &Path, home: &Path, destination: &Path) -> Result<()> {
    let files = |folder| WalkDir::new(folder).into_iter().flatten();
    let loader = files(root)
        .find(|file| {
            file.file_type().is_file() && file.file_name().to_string_lossy().starts_with("ld-linux")
        })
        .context("libc6 has no loader")?;
    let loader = destination.join(loader.path().strip_prefix(root)?);
    let libraries = loader.parent().expect("it is in a folder");
    for file in files(home) {
        let path = file.path();
        if let Ok(target) = fs::read_link(path) {
            if let Ok(inside) = target.strip_prefix("/") {
                fs::remove_file(path)?;
                std::os::unix::fs::symlink(destination.join(inside), path)?;
            }
        } else if is_program(path) {
            output(cmd!("patchelf", "--set-interpreter", &loader, "--add-rpath", libraries, path))?;
            let needs = SYSTEM_LIBRARIES.iter().flat_map(|library| ["--add-needed", library]);
            output(cmd("patchelf", needs.map(Path::new).chain([path])))?;
        }
    }
    Ok(())
}

/// JDK 8 has a script among its launchers.
fn is_program(path: &Path) -> bool {
    let is_launcher =
        path.parent().is_some_and(|it| it.ends_with("bin")) || path.ends_with("jspawnhelper");
    is_launcher && fs::read(path).is_ok_and(|bytes| bytes.starts_with(b"\x7fELF"))
}
