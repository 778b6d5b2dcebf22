//! Runs the program with the watcher between the agent and the JVM, to find the agent's own faults.

mod faults;
mod handling;
mod inspection;

use super::launcher::{Ending, Launcher, VERIFY_ALL, last_lines};
use super::side::own_agent;
use anyhow::Result;
use inspection::Inspection;
use jvm_conform_jdk::process::Finished;
use jvm_conform_jdk::watcher::{self, Focus, Kind, Options, Places, Record};
use jvm_conform_results::agent_check::{Finding, JdkCheck, Rule};
use std::collections::BTreeSet;
use std::fs;

/// Its `premain` gives an agent events, and its `main` does nothing.
pub const EXERCISE: &str = "conform.Exercise";
/// `conform.Exercise` writes there why an agent could not be attached.
const REFUSAL: &str = "attach-refused";
/// HotSpot would take its getters of fields out of the table that is watched.
const SLOW_ACCESSORS: &str = "-XX:-UseFastJNIAccessors";
/// A class loader that is only softly reachable is not kept alive.
const NO_SOFT_REFERENCES: &str = "-XX:SoftRefLRUPolicyMSPerMB=0";
/// A finding of the first rule only repeats one of the second, if both are about the same call.
const ECHOES: [(Rule, Rule); 2] = [(Rule::Jni, Rule::Reference), (Rule::Leak, Rule::BadFree)];
const LATE: [&str; 2] = ["-XX:-DisableAttachMechanism", "-XX:+EnableDynamicAgentLoading"];

/// Whether and when the agent comes.
#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    Absent,
    AtTheStart,
    Attached,
}

/// Adds what watched runs show to the check of one JDK.
pub struct Watch<'a, 'b> {
    pub check: &'a mut JdkCheck<'b>,
    places: Places,
    /// Whether the program is known to fail with the agent, watched or not.
    is_failing: bool,
}

/// One run of the program.
pub struct Watched {
    pub run: Finished,
    pub ending: Ending,
    pub record: Record,
    /// Why the agent could not be attached.
    pub refusal: Option<String>,
}

impl Launcher<'_> {
    /// The option that loads the watcher, which leaves its records in this launcher's folder.
    pub fn watcher(&self, focus: Focus) -> Result<String> {
        let side = &self.program.sides[0];
        let suites = self.program.suites.iter().filter(|suite| !suite.agent.is_empty());
        let libraries = suites.filter_map(|suite| side.runner.agent_library(suite, &side.jdk).ok());
        let own_libraries =
            libraries.filter_map(|it| Some(it.file_name()?.to_str()?.to_owned())).collect();
        watcher::option(
            &Options { focus, own_libraries, folder: self.folder.to_owned() },
            side.runner.cache(),
        )
    }

    /// Runs the exercise and then the program. Without a focus, nothing is watched.
    pub fn exercise(&mut self, focus: Option<Focus>, presence: Presence) -> Result<Watched> {
        let mut first = Vec::from_iter(focus.map(|it| self.watcher(it)).transpose()?);
        let refusal = self.folder.join(REFUSAL);
        let mut last = self.flags_if_any(&[SLOW_ACCESSORS]);
        last.extend((focus == Some(Focus::JniWarnings)).then(|| "-Xcheck:jni".to_owned()));
        last.push(format!("{}={}", own_agent(EXERCISE, self.jdk())?, refusal.display()));
        if presence == Presence::Attached {
            let agents = self.program.agents.iter().enumerate();
            first.extend(agents.map(|(index, agent)| format!("-Dconform.attach.{index}={agent}")));
            first.push("-Djdk.attach.allowAttachSelf=true".to_owned());
            last.extend(self.flags_if_any(&LATE));
        }
        let mut watched = self.watch(presence == Presence::AtTheStart, &first, &last)?;
        watched.refusal = fs::read_to_string(&refusal).ok();
        watched.refusal.iter().try_for_each(|_| fs::remove_file(&refusal))?;
        Ok(watched)
    }

    fn watch(&mut self, has_agent: bool, first: &[String], last: &[String]) -> Result<Watched> {
        let run = self.run(has_agent, first, last)?;
        Ok(Watched {
            ending: Ending::of(&run),
            run,
            record: Record::take_from(self.folder)?,
            refusal: None,
        })
    }
}

impl<'a, 'b> Watch<'a, 'b> {
    pub fn new(check: &'a mut JdkCheck<'b>, does_start: bool) -> Self {
        let is_failing = !does_start || check.findings.iter().any(|it| it.rule == Rule::Ending);
        Self { check, places: Places::default(), is_failing }
    }

    /// Adds the faults in a record, and gives how many there are. `usual` makes the record of a run
    /// without the agent, since the program may have agents of its own.
    pub fn add(
        &mut self,
        record: &Record,
        usual: impl FnOnce() -> Result<Record>,
    ) -> Result<usize> {
        let mut judged = faults::judge(record, &mut self.places);
        if !judged.findings.is_empty() {
            let usual = faults::judge(&usual()?, &mut self.places).findings;
            judged.findings.retain(|it| usual.iter().all(|usual| usual.id != it.id));
        }
        let count = judged.findings.len();
        judged.findings.into_iter().for_each(|it| self.check.add(it));
        let ids = BTreeSet::from_iter(self.check.findings.iter().map(|it| it.id.clone()));
        self.check.findings.retain(|finding| {
            let cause = ECHOES.iter().find(|it| it.0 == finding.rule);
            cause.is_none_or(|(echo, cause)| {
                !ids.contains(&finding.id.replacen(echo.id(), cause.id(), 1))
            })
        });
        judged.notes.into_iter().for_each(|it| self.check.note(it));
        let gaps = record
            .subjects(Kind::Gap)
            .into_iter()
            .map(|it| format!("the watcher could not see {it}"));
        self.check.doubts.extend(Vec::from_iter(gaps.filter(|it| !self.check.doubts.contains(it))));
        Ok(count)
    }

    /// Watches the agent's calls. Gives whether the program has run to its end.
    pub fn calls(&mut self, launcher: &mut Launcher) -> Result<bool> {
        if !watcher::IS_SUPPORTED {
            self.check.doubts.push("an agent cannot be watched on this platform".to_owned());
            return Ok(false);
        }
        launcher.program.progress.step("Watching the agent's calls");
        let (record, has_ended) = self.exercise(launcher, Focus::References)?;
        self.check.usage.seen = Some(record.subjects(Kind::Used));
        let libraries = Vec::from_iter(record.subjects(Kind::NativeAgent));
        if libraries.is_empty() {
            self.check.checked.push("No native agent has called JVMTI.".to_owned());
            return Ok(has_ended);
        }
        self.check.usage.has_native = true;
        self.check.checked.push(format!("The calls of {} were watched.", libraries.join(" and ")));
        if has_ended && !record.has(Kind::Ended) {
            self.check
                .doubts
                .push("the program ends without VMDeath, so no leak was looked for".to_owned());
        }
        if has_ended {
            launcher.program.progress.step("Checking the agent's use of JNI");
            self.exercise(launcher, Focus::JniWarnings)?;
            self.check.checked.push("Its JNI calls were checked with -Xcheck:jni.".to_owned());
        }
        Ok(has_ended)
    }

    fn exercise(&mut self, launcher: &mut Launcher, focus: Focus) -> Result<(Record, bool)> {
        let Watched { run, ending, record, .. } =
            launcher.exercise(Some(focus), Presence::AtTheStart)?;
        let faults =
            self.add(&record, || Ok(launcher.exercise(Some(focus), Presence::Absent)?.record))?;
        let is_explained = faults > 0 || self.is_failing;
        if ending == Ending::Success {
            return Ok((record, true));
        }
        if is_explained {
            self.check
                .doubts
                .push(format!("a watched run was cut short, so more faults may follow: {ending}"));
        } else if launcher.exercise(None, Presence::AtTheStart)?.ending != Ending::Success
            && launcher.exercise(None, Presence::Absent)?.ending == Ending::Success
        {
            let message = format!(
                "the program fails once threads have come and gone and classes were unloaded: {ending}"
            );
            let details = last_lines(&run);
            self.check.add(Finding { details, ..Finding::new(Rule::Stress, "exercise", message) });
        } else {
            let lines = last_lines(&run).join("\n");
            self.check.doubts.push(format!("a watched run failed, and the agent is not proven to be the cause: {ending}\n{lines}"));
        }
        Ok((record, false))
    }

    /// Has all classes of the program transformed, verified and retransformed, on both sides.
    pub fn classes(&mut self, launcher: &mut Launcher) -> Result<()> {
        launcher.program.progress.step("Putting the program's classes through the agent");
        let inspector = own_agent("conform.Inspector", launcher.jdk())?;
        let watcher =
            watcher::IS_SUPPORTED.then(|| launcher.watcher(Focus::Transformers)).transpose()?;
        let first = Vec::from_iter(watcher.into_iter().chain([inspector.clone()]));
        let mut last = launcher.flags_if_any(&[NO_SOFT_REFERENCES]);
        last.extend([VERIFY_ALL.to_owned(), format!("{inspector}={}", launcher.folder.display())]);
        let mut inspect = |has_agent| -> Result<_> {
            Ok((launcher.watch(has_agent, &first, &last)?, Inspection::take_from(launcher.folder)?))
        };
        let unfinished = |ending: &Ending| {
            format!(
                "no class was inspected, since the JVM did not finish its shutdown hooks: {ending}"
            )
        };
        let (without, usual) = inspect(false)?;
        let Some(usual) = usual else {
            self.check.doubts.push(unfinished(&without.ending));
            return Ok(());
        };
        let (with, inspection) = inspect(true)?;
        let faults = self.add(&with.record, || Ok(without.record))?;
        let is_explained = faults > 0 || self.is_failing;
        if (inspection.is_none() || with.ending != without.ending) && !is_explained {
            let message = format!(
                "the program fails in the run in which its classes are retransformed: {}",
                with.ending
            );
            let details = last_lines(&with.run);
            self.check.add(Finding {
                details,
                ..Finding::new(Rule::Stress, "retransformation", message)
            });
        } else if inspection.is_none() {
            self.check.doubts.push(unfinished(&with.ending));
        }
        let Some(inspection) = inspection else { return Ok(()) };
        let changed = inspection.count("changed");
        let all = changed + inspection.count("same");
        self.check
            .checked
            .push(format!("Classes verified: {all}, of which the agent transforms {changed}."));
        if usual.count(inspection::KEPT) > 0 {
            self.check.note("No leak of class loaders was looked for, since System.gc() collects none without the agent either.".to_owned());
        }
        inspection.flaws_beyond(&usual).into_iter().for_each(|it| self.check.add(it));
        Ok(())
    }
}
