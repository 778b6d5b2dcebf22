//! Fetches pinned jars through the user's Maven, so that their mirrors and proxies hold.

use crate::cache::Key;
use crate::process::Command;
use crate::{Cache, network};
use anyhow::{Context, Result, ensure};
use jvm_conform_base::Artifact;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fmt, fs};

const PLUGIN: &str = "maven-dependency-plugin";
const PLUGIN_VERSION: &str = "3.8.1";
/// The section of the cache that holds fetched jars.
pub const SECTION: &str = "maven";
const TIMEOUT: Duration = Duration::from_secs(600);

/// Maven or what it fetches from is out of reach, which is no fault of the harness.
#[derive(Debug)]
pub struct Unavailable(String);

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Unavailable {}

fn verify(artifact: &Artifact, folder: &Path) -> Result<()> {
    let name = artifact.file_name();
    let jar = fs::read(folder.join(&name)).with_context(|| format!("Maven left no {name}"))?;
    let actual: String = Sha256::digest(jar).iter().map(|byte| format!("{byte:02x}")).collect();
    ensure!(
        actual == artifact.sha256,
        "the {name} that Maven gave has the SHA-256 {actual}, not {}; check the mirror and \
             the local repository",
        artifact.sha256
    );
    Ok(())
}

fn key(artifacts: &[Artifact]) -> Key {
    let mut key = Key::default();
    for artifact in artifacts {
        key.add(artifact.sha256);
    }
    key
}

fn client() -> Result<PathBuf, Unavailable> {
    which::which("mvn").map_err(|_| {
        Unavailable("its jars are fetched once through Maven, and there is no mvn on PATH".into())
    })
}

/// Why [`fetch`] would fail, as far as that is known without trying.
pub fn obstacle(artifacts: &[Artifact], cache: &Cache) -> Option<Unavailable> {
    if cache.has(SECTION, &key(artifacts)) { None } else { client().err() }
}

/// The folder that holds the jars. Maven runs on `spare_java` if the user has no other.
pub fn fetch(artifacts: &[Artifact], spare_java: &Path, cache: &Cache) -> Result<PathBuf> {
    cache.entry(SECTION, &key(artifacts), |folder| {
        let mut command = Command::in_user_environment(&client()?, folder);
        if env::var_os("JAVA_HOME").is_none() && which::which("java").is_err() {
            command.environment.push(("JAVA_HOME".into(), spare_java.display().to_string()));
        }
        fs::write(folder.join("pom.xml"), project(artifacts))?;
        // Where Maven cannot look a short name up, it does not say why.
        let goal = format!("org.apache.maven.plugins:{PLUGIN}:{PLUGIN_VERSION}:copy");
        command.arguments(["--batch-mode", "--quiet", "--update-snapshots", &goal]);
        let finished = command.run(TIMEOUT)?;
        if !finished.succeeded() {
            let output =
                console::strip_ansi_codes(&format!("{}{}", finished.stdout, finished.stderr))
                    .into_owned();
            let first = output.lines().find(|line| !line.trim().is_empty()).unwrap_or("no output");
            let cause = network::fault(&output).unwrap_or_else(|| first.to_owned());
            return Err(Unavailable(format!("Maven could not fetch its jars: {cause}")).into());
        }
        artifacts.iter().try_for_each(|artifact| verify(artifact, folder))
    })
}

/// A project that copies just these jars beside itself.
fn project(artifacts: &[Artifact]) -> String {
    let item = |Artifact { group, name, version, .. }: &Artifact| {
        format!(
            "<artifactItem><groupId>{group}</groupId><artifactId>{name}</artifactId>\
             <version>{version}</version></artifactItem>\n"
        )
    };
    let items: String = artifacts.iter().map(item).collect();
    format!(
        "<project><modelVersion>4.0.0</modelVersion>
<groupId>jvm-conform</groupId><artifactId>jars</artifactId><version>1</version>
<build><plugins><plugin><artifactId>{PLUGIN}</artifactId><version>{PLUGIN_VERSION}</version>
<configuration><outputDirectory>.</outputDirectory><artifactItems>
{items}</artifactItems></configuration></plugin></plugins></build></project>\n"
    )
}

/// Has a new cache find fetched jars in a folder that is laid out as their section.
pub fn take_jars_from(cache: &Cache, folder: &Path) -> Result<()> {
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let entry = entry?;
        let link = cache.section(SECTION)?.join(entry.file_name());
        std::os::unix::fs::symlink(std::path::absolute(entry.path())?, link)?;
    }
    Ok(())
}
