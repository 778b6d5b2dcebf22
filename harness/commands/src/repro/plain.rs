//! Shrinks the scenario of a generated case, and writes it as plain Java and C.

use super::Reproducer;
use super::folder::Folder;
use super::scripts::OPENING;
use anyhow::Result;
use jvm_conform_base::{Case, Program, Scenario};
use jvm_conform_core::gate::Circumstances;
use jvm_conform_core::reduction::{Reduction, Repeater};
use jvm_conform_core::{Runner, execute_under};
use jvm_conform_jdk::Jdk;
use jvm_conform_jdk::process::Command;
use jvm_conform_results::CaseResult;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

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
    for (name, text) in &program.files {
        folder.write(format!("{part}{name}"), text.as_bytes())?;
    }
    let script = script(&program, &setup.flags, setup.timeout, reproducer.tries);
    folder.write_script(&format!("{part}run.sh"), script)?;
    Ok(true)
}

/// Whether the `run.sh` in this folder finds the defect.
pub fn shows_the_defect(folder: &Path, jdk: &Jdk) -> Result<bool> {
    let mut command = Command::in_user_environment(Path::new("/bin/sh"), folder);
    command.arguments(["run.sh", &jdk.home.to_string_lossy()]);
    let finished = command.run(SHRINKING_TIME)?;
    Ok(finished.status.is_some_and(|status| status.code() == Some(1)))
}

fn script(program: &Program, flags: &[String], timeout: Duration, tries: u32) -> String {
    let mut build = format!(
        "\"$JAVA_HOME/bin/javac\" {} -d . \"$HERE\"/*.java || exit 2\n",
        program.javac_options().join(" ")
    );
    let mut options = flags.to_vec();
    if program.files.iter().any(|(name, _)| name == "agent.c") {
        build += "${CC:-cc} -shared -fPIC -I\"$JAVA_HOME/include\" -I\"$JAVA_HOME/include/linux\" \\\n  \
                  -I\"$JAVA_HOME/include/darwin\" -o agent.so \"$HERE/agent.c\" || exit 2\n";
        options.push("-agentpath:./agent.so".to_owned());
    }
    if program
        .files
        .iter()
        .any(|(name, text)| name == "Main.java" && text.contains("void premain("))
    {
        build += "printf 'Premain-Class: Main\\nCan-Redefine-Classes: true\\nCan-Retransform-Classes: true\\n' >manifest\n\
                  \"$JAVA_HOME/bin/jar\" cfm agent.jar manifest manifest || exit 2\n";
        options.push("-javaagent:agent.jar".to_owned());
    }
    let words = shell_words::join(
        options
            .iter()
            .map(String::as_str)
            .chain(["-cp", ".", "Main"])
            .chain(program.args.iter().map(String::as_str)),
    );
    let seconds = timeout.as_secs();
    format!(
        r#"#!/bin/sh
# Exits 1 if the JDK has the defect, 0 if it has not, and 2 if there is no verdict.
{OPENING}
unset JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS
ulimit -c 0
WORK=$(mktemp -d) && cd "$WORK" || exit 2
trap 'rm -rf "$WORK"' EXIT
{build}try=0
while [ $((try += 1)) -le "${{TRIES:-{tries}}}" ]; do
  timeout -s KILL {seconds} "$JAVA_HOME/bin/java" \
    {words} >output 2>&1
  status=$?
  # Above 128, a signal has ended it: a crash, or the timeout.
  if [ $status -gt 128 ] || grep -q -e '^wrong' -e '^# A fatal error' output; then
    trap - EXIT
    cat output
    echo "The defect is there. The files are in $WORK."
    exit 1
  fi
  [ $status = 0 ] || {{ cat output; exit 2; }}
done
echo "The defect did not show."
"#
    )
}
