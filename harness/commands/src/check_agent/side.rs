//! The two sides of a check: a JDK with the agent, and the same JDK without it.

use anyhow::{Context, Result, bail, ensure};
use jvm_conform_base::Agent;
use jvm_conform_core::Runner;
use jvm_conform_core::runtime_agent;
use jvm_conform_jdk::Jdk;
use std::path::Path;
use std::sync::Arc;

/// A Java agent that takes a number, and does nothing if that is 0.
pub(super) const SHUFFLE: &str = "conform.Shuffle";

/// A JDK with the agent among its options, or without.
#[derive(Clone)]
pub struct Side {
    pub runner: Arc<Runner>,
    pub jdk: Arc<Jdk>,
}

/// The option that loads one of the harness's own Java agents.
pub(super) fn own_agent(class: &str, jdk: &Jdk) -> Result<String> {
    let Agent::Java(agent) = Agent::java(class) else { unreachable!() };
    Ok(format!("-javaagent:{}", runtime_agent(&agent, jdk)?.display()))
}

/// The file or the library that an agent's option names.
pub fn agent_file(option: &str) -> &str {
    let rest = option.split_once(':').unwrap_or_default().1;
    rest.split_once('=').map_or(rest, |it| it.0)
}

/// The option with an absolute path, since each case has a working directory of its own.
pub fn agent_option(typed: &str) -> Result<String> {
    let (kind, rest) = typed.split_once(':').unwrap_or_default();
    let (path, options) = rest.split_at(agent_file(typed).len());
    match kind {
        "-agentlib" if !path.is_empty() => Ok(typed.to_owned()),
        "-javaagent" | "-agentpath" => {
            ensure!(Path::new(path).is_file(), "the agent `{path}` is no file");
            let path = std::path::absolute(path)?;
            let path = path.to_str().filter(|path| !path.contains('='));
            Ok(format!(
                "{kind}:{}{options}",
                path.context("a JVM cannot take the agent's whole path")?
            ))
        }
        _ => bail!("expected -javaagent:JAR, -agentpath:LIBRARY or -agentlib:NAME"),
    }
}
