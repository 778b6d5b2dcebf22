//! Turns a case's setup into a `java` command line.

use crate::Settings;
use crate::gate::{Gate, Strictness};
use crate::supplies::Supplies;
use crate::supplies::guests::dispatcher_classes;
use anyhow::{Context, Result, ensure};
use jvm_conform_base::agent::events::PATIENCE_VARIABLE;
use jvm_conform_base::protocol::{EFFORT_VARIABLE, LATE_OPTION, SHARED_OPTION};
use jvm_conform_base::{Agent, JavaAgent, Scenario, Setup};
use jvm_conform_classes::Jar;
use jvm_conform_jdk::Jdk;
use jvm_conform_jdk::options::agents::Watch;
use jvm_conform_jdk::probe::probe_agent_option;
use jvm_conform_jdk::process::Command;
use jvm_conform_results::Tsx;
use std::env::join_paths;
use std::path::Path;

/// Keeps a wait inside the JVM short enough to add to the clock.
const MOST_PATIENCE: f64 = 1e6;

pub struct JavaLine<'a> {
    pub jdk: &'a Jdk,
    pub settings: &'a Settings,
    pub case_name: &'a str,
    pub setup: &'a Setup,
    pub supplies: &'a Supplies,
}

impl JavaLine<'_> {
    /// Also writes the agent jars that the line names, and the scenario, into `directory`.
    pub fn command(&self, directory: &Path) -> Result<Command> {
        let (setup, supplies) = (self.setup, self.supplies);
        let mut command = self.java(directory, &self.agent_options())?;
        if let Some(scenario) = &setup.scenario {
            std::fs::write(directory.join(Scenario::FILE_NAME), scenario.to_string())?;
        }
        let class_path = supplies.guests.iter().chain(&supplies.jars).chain(&setup.class_path);
        command.arguments(["-cp", &join_paths(class_path)?.to_string_lossy()]);
        let mode = if setup.checks_inside { "check" } else { "run" };
        command.arguments(["conform.Main", mode, self.guest()?]);
        command.arguments(&setup.args);
        Ok(command)
    }

    /// A JVM for all cases whose line this is too.
    pub fn shared_jvm_command(&self, directory: &Path) -> Result<Command> {
        let capabilities = Vec::from_iter(self.supplies.start_only.iter().map(String::as_str));
        let options = SHARED_OPTION.to_owned() + &capabilities.join(",");
        let mut command = self.java(directory, &options)?;
        let own = dispatcher_classes(&self.supplies.guests[0]);
        let class_path = join_paths([&own].into_iter().chain(&self.supplies.jars))?;
        command.arguments(["-cp", &class_path.to_string_lossy(), "conform.shared.Dispatcher"]);
        Ok(command)
    }

    /// What has that JVM run this case. `Dispatcher.java` has the format.
    pub fn request(&self) -> Result<String> {
        let guests = join_paths(&self.supplies.guests)?.to_string_lossy().into_owned();
        let options = if self.setup.checks_inside { self.agent_options() } else { String::new() };
        let fields = [&[guests, options, self.guest()?.to_owned()], &self.setup.args[..]].concat();
        Ok(format!("{}\0{}\0", fields.len(), fields.join("\0")))
    }

    fn agent_options(&self) -> String {
        format!("{},{}", self.jdk.version.release(), self.case_name)
    }

    /// All up to the class path.
    fn java(&self, directory: &Path, agent_options: &String) -> Result<Command> {
        let (setup, jdk) = (self.setup, self.jdk);
        let mut command = jdk.command("java", directory);
        command.is_expendable = true;
        if self.supplies.tsx == Some(Tsx::Software) {
            let supervisor = jvm_conform_tsx::launcher::prefix().map_err(anyhow::Error::msg)?;
            command.argv.splice(0..0, supervisor.iter().cloned());
            let model = self.settings.rtm_model.name();
            command.environment.push((Strictness::VARIABLE.to_owned(), model.to_owned()));
        }
        if self.settings.factor_on(jdk) > 1.0 {
            let factor = self.settings.factor_on(jdk).min(MOST_PATIENCE);
            command.environment.push((PATIENCE_VARIABLE.to_owned(), factor.to_string()));
        }
        if setup.suite_agent && self.settings.effort > 1 {
            let factor = self.settings.effort.to_string();
            command.environment.push((EFFORT_VARIABLE.to_owned(), factor));
        }
        command.environment.extend(setup.environment.iter().cloned());
        command.arguments(&self.settings.planted_options);
        self.add_users_options(&mut command)?;
        command.arguments(jdk.kind().translate(&setup.flags));
        if !self.supplies.upgrades.is_empty() {
            let path = join_paths(&self.supplies.upgrades)?;
            command.argv.push(format!("--upgrade-module-path={}", path.to_string_lossy()));
        }
        match &self.supplies.suite_agent {
            Some(library) if setup.agent_comes_late => command.arguments([
                format!("-Dconform.agent={}", library.display()),
                format!("-Dconform.agent.options={LATE_OPTION}{agent_options}"),
            ]),
            Some(library) => {
                command.argv.push(agent_option("-agentpath", library, Some(agent_options)))
            }
            None => {}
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
        Ok(command)
    }

    fn add_users_options(&self, command: &mut Command) -> Result<()> {
        let (jdk, settings) = (self.jdk, self.settings);
        let gate = Gate { jdk, options: &settings.vm_options, rtm: settings.rtm };
        let options = gate.launch_options();
        let Some(watch) = gate.watch_for(self.setup) else { return options.add_to(command) };
        let natives = self.setup.agents.iter().filter_map(|agent| match agent {
            Agent::Native { path, .. } => Some(path),
            _ => None,
        });
        let names = natives.chain(&self.supplies.suite_agent).filter_map(|path| path.file_name());
        let own_libraries = names.map(|name| name.to_string_lossy().into_owned()).collect();
        let probe = probe_agent_option(&jdk.cache)?;
        Watch { own_libraries, ..watch }.add_around(&options, &probe, command)
    }

    fn guest(&self) -> Result<&str> {
        let Some(guest) = &self.setup.guest else { return Ok("-") };
        let file = guest.replace('.', "/") + ".class";
        let is_compiled = self.supplies.guests.iter().any(|folder| folder.join(&file).exists());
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
    let manifest = agent.manifest.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    Ok(std::fs::write(path, Jar::new(&Vec::from_iter(manifest)).to_bytes()?)?)
}
