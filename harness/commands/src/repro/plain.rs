//! Shrinks the scenario of a generated case, and writes it as plain Java and C.

use super::Reproducer;
use super::folder::Folder;
use anyhow::Result;
use jvm_conform_base::{Case, Program, Scenario, Setup};
use jvm_conform_core::gate::Circumstances;
use jvm_conform_core::reduction::{Reduction, Repeater};
use jvm_conform_core::{Runner, execute_under};
use jvm_conform_jdk::Jdk;
use jvm_conform_jdk::process::Command;
use jvm_conform_results::CaseResult;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

const SCRIPT: &str = include_str!("../../../../docs/findings/run.sh");
const AGENT_JAR: &str =
    include_str!("../../../../docs/findings/negative-zero-is-lost/AgentJar.java");
/// OpenJDK's build finds a test's native code by the name `lib*.c`.
const LIBRARY: &str = "Scenario";
/// How often a scenario is played to learn its rate.
const REPEATS: u32 = 5;
/// A reproducer is of use also if it is not the smallest.
const SHRINKING_TIME: Duration = Duration::from_secs(180);

struct Shrinker<'a> {
    runner: &'a Arc<Runner>,
    case: &'a Arc<Case>,
    jdk: &'a Arc<Jdk>,
    best: CaseResult,
    started: Instant,
}

impl Repeater for Shrinker<'_> {
    fn again(&mut self, under: &Circumstances) -> Option<CaseResult> {
        let result = execute_under(self.runner, self.case, self.jdk, under);
        let is_alike = super::is_alike(&self.best, &result);
        if !is_alike {
            result.discard_files();
        }
        is_alike.then_some(result)
    }

    fn simplify(&mut self, result: CaseResult) {
        std::mem::replace(&mut self.best, result).discard_files();
    }

    fn goes_on(&self) -> bool {
        self.started.elapsed() < SHRINKING_TIME
    }
}

/// The result of the smallest scenario that fails alike. Any other result comes back as it is.
pub fn shrink(
    runner: &Arc<Runner>,
    case: &Arc<Case>,
    jdk: &Arc<Jdk>,
    result: CaseResult,
) -> Result<CaseResult> {
    if result.scenario.is_none() || result.verdict.rule_held() != Some(false) {
        return Ok(result);
    }
    eprintln!("note: shrinking the scenario, for at most {} s", SHRINKING_TIME.as_secs());
    let under = circumstances(&result)?;
    let mut shrinker =
        Shrinker { runner, case, jdk, best: result.clone(), started: Instant::now() };
    let again = |_: &u32| {
        shrinker.goes_on() && shrinker.again(&under).inspect(CaseResult::discard_files).is_some()
    };
    let recurred = (0..REPEATS).filter(again).count() as u32;
    Reduction::new(&mut shrinker, under, recurred, REPEATS).run(&result, case.setup.generator);
    Ok(shrinker.best)
}

fn circumstances(result: &CaseResult) -> Result<Circumstances> {
    let mut under = Circumstances::named(&result.under, result.seed.unwrap_or(1))?;
    let scenario = result.scenario.as_deref().map(str::parse::<Scenario>).transpose();
    under.scenario = scenario.map_err(anyhow::Error::msg)?.map(Arc::new);
    Ok(under)
}

/// Writes the sources and their `run.sh` into a part of the folder, if the case can export them.
pub fn write(reproducer: &Reproducer, folder: &Folder, part: &str) -> Result<bool> {
    let Reproducer { runner, case, jdk, result, .. } = *reproducer;
    let under = circumstances(result)?;
    let export = case.setup.generator.and_then(|generator| generator.export);
    let (Some(export), Some(scenario)) = (export, &under.scenario) else { return Ok(false) };
    let gate = runner.gate(jdk);
    let launch = under
        .setup_of(case)
        .and_then(|setup| Ok((export(scenario)?, under.combine(&setup, gate)?.setup)));
    let (program, mut setup) = launch.map_err(|failure| anyhow::Error::msg(failure.message))?;
    setup.settle_flags(|requirement| gate.holds(requirement));
    setup.flags.retain(|flag| !flag.starts_with("-Dconform."));
    let Some(files) = as_test(program, &setup, &case.name) else { return Ok(false) };
    for (name, text) in files {
        folder.write(format!("{part}{name}"), text.as_bytes())?;
    }
    write_script(folder, part, reproducer.tries)?;
    Ok(true)
}

/// Writes the `run.sh` that builds and runs sources as their jtreg tags say.
pub fn write_script(folder: &Folder, part: &str, tries: u32) -> Result<()> {
    let script = SCRIPT.replacen("${TRIES:-1}", &format!("${{TRIES:-{tries}}}"), 1);
    folder.write_script(&format!("{part}run.sh"), script)
}

/// Whether the `run.sh` in this folder finds the defect. Gives none if it has no verdict.
pub fn shows_the_defect(folder: &Path, jdk: &Jdk) -> Result<Option<bool>> {
    // It keeps the files of a defect.
    let scratch = jdk.cache.new_run_folder("plain")?;
    let mut command = Command::in_user_environment(Path::new("/bin/sh"), folder);
    command.environment.retain(|(name, _)| name != "TMPDIR" && name != "TRIES");
    command.environment.push(("TMPDIR".to_owned(), scratch.path().display().to_string()));
    command.arguments(["run.sh", &jdk.home.to_string_lossy()]);
    let finished = command.run(SHRINKING_TIME)?;
    let code = finished.status.and_then(|status| status.code());
    Ok(code.filter(|code| [0, 1].contains(code)).map(|code| code == 1))
}

/// The files of a jtreg test. Gives none if a tag cannot hold one of the program's words.
fn as_test(program: Program, setup: &Setup, case: &str) -> Option<Vec<(String, String)>> {
    let (mut files, mut flags) = (program.files.clone(), setup.flags.clone());
    let (mut tags, mut action) = (Vec::new(), format!("/timeout={}", setup.timeout.as_secs()));
    if let Some((name, _)) = files.iter_mut().find(|(name, _)| name == "agent.c") {
        *name = format!("lib{LIBRARY}.c");
        flags.push(format!("-agentlib:{LIBRARY}"));
        action.insert_str(0, "/native");
    }
    if files.iter().any(|(name, text)| name == "Main.java" && text.contains("void premain(")) {
        files.push(("AgentJar.java".to_owned(), AGENT_JAR.to_owned()));
        tags.push("@run driver AgentJar".to_owned());
        flags.push("-javaagent:agent.jar".to_owned());
    }
    let sources = files.iter().map(|it| it.0.as_str()).filter(|name| name.ends_with(".java"));
    let compiled = Vec::from_iter(program.javac_options().into_iter().chain(sources)).join(" ");
    let words = [flags, vec!["Main".to_owned()], program.args].concat();
    if words.iter().any(|it| it.is_empty() || it.contains(char::is_whitespace) || it.contains("*/"))
    {
        return None;
    }
    let opening = [
        "@test".to_owned(),
        format!("@summary A scenario of {case}"),
        format!("@compile {compiled}"),
    ];
    let run = format!("@run main/othervm{action} {}", words.join(" "));
    let lines = opening.into_iter().chain(tags).chain([run]).map(|tag| format!(" * {tag}\n"));
    let main = files.iter_mut().find(|(name, _)| name == "Main.java")?;
    main.1.insert_str(0, &format!("/*\n{} */\n\n", String::from_iter(lines)));
    Some(files)
}
