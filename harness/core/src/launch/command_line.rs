//! Turns a case's setup into a `java` command line.

use super::Command;
use crate::Settings;
use crate::gate::{Gate, Strictness, Tsx};
use anyhow::{Context, Result, ensure};
use jvm_conform_case::agent::events::PATIENCE_VARIABLE;
use jvm_conform_case::{Agent, JavaAgent, Setup};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use zip::write::SimpleFileOptions;

/// Keeps a wait inside the JVM short enough to add to the clock.
const MOST_PATIENCE: f64 = 1e6;

pub struct JavaLine<'a> {
    pub gate: Gate<'a>,
    pub settings: &'a Settings,
    pub case_name: &'a str,
    pub setup: &'a Setup,
    pub classes: &'a [PathBuf],
    pub suite_agent: Option<PathBuf>,
}

impl JavaLine<'_> {
    /// Also writes the agent jars that the line names into `directory`.
    pub fn command(&self, directory: &Path) -> Result<Command> {
        let (setup, Gate { jdk, options, .. }) = (self.setup, self.gate);
        let mut command = Command::new(&jdk.tool("java"), directory);
        if self.gate.tsx_for(setup) == Some(Tsx::Software) {
            let supervisor = jvm_conform_tsx::launcher::prefix().map_err(anyhow::Error::msg)?;
            command.argv.splice(0..0, supervisor.iter().cloned());
            let model = self.settings.rtm_model.name();
            command.environment.push((Strictness::VARIABLE.to_owned(), model.to_owned()));
        }
        if self.settings.timeout_factor > 1.0 {
            let factor = self.settings.timeout_factor.min(MOST_PATIENCE);
            command.environment.push((PATIENCE_VARIABLE.to_owned(), factor.to_string()));
        }
        command.environment.extend(setup.environment.iter().cloned());
        command
            .arguments(self.settings.planted_options.iter().chain(&options.0).chain(&setup.flags));
        if let Some(library) = &self.suite_agent {
            let options = format!("{},{}", jdk.version.release(), self.case_name);
            command.argv.push(agent_option("-agentpath", library, Some(&options)));
        }
        for (index, agent) in setup.agents.iter().enumerate() {
            command.argv.push(match agent {
                Agent::Java(agent) => {
                    let jar = directory.join(format!("agent-{}.jar", index + 1));
                    write_jar(agent, &jar)
                        .with_context(|| format!("cannot write {}", jar.display()))?;
                    agent_option("-javaagent", &jar, agent.options.as_ref())
                }
                Agent::Jar { path, options } => {
                    agent_option("-javaagent", &std::path::absolute(path)?, options.as_ref())
                }
                Agent::Native { path, options } => {
                    agent_option("-agentpath", &std::path::absolute(path)?, options.as_ref())
                }
                other => anyhow::bail!("cannot load {other:?}"),
            });
        }
        let class_path = self.classes.iter().chain(&setup.class_path);
        command.arguments(["-cp", &std::env::join_paths(class_path)?.to_string_lossy()]);
        command.arguments([
            "conform.Main",
            if setup.checks_inside { "check" } else { "run" },
            self.guest()?,
        ]);
        command.arguments(&setup.args);
        Ok(command)
    }

    fn guest(&self) -> Result<&str> {
        let Some(guest) = &self.setup.guest else { return Ok("-") };
        let file = guest.replace('.', "/") + ".class";
        let is_compiled = self.classes.iter().any(|folder| folder.join(&file).exists());
        ensure!(
            is_compiled || !self.setup.class_path.is_empty(),
            "the suite has no guest class {guest} on this JDK"
        );
        Ok(guest)
    }
}

fn agent_option(kind: &str, path: &Path, options: Option<&String>) -> String {
    let options = options.map(|options| format!("={options}")).unwrap_or_default();
    format!("{kind}:{}{options}", path.display())
}

fn write_jar(agent: &JavaAgent, path: &Path) -> Result<()> {
    let mut jar = zip::ZipWriter::new(File::create(path)?);
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    jar.start_file("META-INF/MANIFEST.MF", stored)?;
    jar.write_all(b"Manifest-Version: 1.0\n")?;
    for (name, value) in &agent.manifest {
        // A manifest line has at most 72 bytes, and goes on after a space.
        let line = format!("{name}: {value}");
        jar.write_all(&line.as_bytes().chunks(70).collect::<Vec<_>>().join(&b"\n "[..]))?;
        jar.write_all(b"\n")?;
    }
    Ok(jar.finish().map(drop)?)
}
