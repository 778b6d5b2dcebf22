//! Plants one defect at a time, and lists those that no case notices.

mod listed;

use anyhow::{Result, ensure};
use jvm_conform::SUITES;
use jvm_conform_base::Case;
use jvm_conform_core::plan::Selection;
use jvm_conform_core::{Runner, Settings};
use jvm_conform_jdk::install::default_home;
use jvm_conform_jdk::options::VmOptions;
use jvm_conform_jdk::{Cache, Jdk};
use jvm_conform_mutant::{Mutant, catalogue};
use jvm_conform_results::{CaseResult, Verdict, changed_observations};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, OnceLock};

#[derive(clap::Args)]
pub struct Mutate {
    /// Take mutants whose name contains any of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Take the mutants of this function or event (repeatable)
    #[arg(long, value_name = "ITEM")]
    covers: Vec<String>,
    /// Leave out the cases of `universal_errors`, which call each function from one table
    #[arg(long)]
    without_table: bool,
    /// Run the cases that have a known-defect entry, and exit 1 if an entry excuses a mutant
    #[arg(long, conflicts_with_all = ["min_killed", "jobs"])]
    listed: bool,
    /// Take only every Nth mutant
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZero<usize>,
    /// The JDK to plant defects in [default: JAVA_HOME, then the java on PATH]
    #[arg(long, value_name = "HOME")]
    jdk: Option<PathBuf>,
    /// How many mutants run at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Exit 1 if a smaller percentage is killed or observed
    #[arg(long, value_name = "PERCENT", default_value = "95")]
    min_killed: usize,
}

/// A case, and its result on the sound JVM if it passes there.
struct Witness {
    case: Arc<Case>,
    sound: OnceLock<Option<CaseResult>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Killed,
    /// No case fails, since the mutant may do as it does, but `diff` would show it.
    Observed,
    Survived,
}

struct Laboratory {
    cache: Cache,
    sound: Arc<Runner>,
    jdk: Arc<Jdk>,
    library: PathBuf,
    witnesses: Vec<Witness>,
}

impl Mutate {
    pub fn execute(self, checkout: &Path) -> Result<ExitCode> {
        let mut laboratory =
            Laboratory::new(&self.jdk.clone().map_or_else(default_home, Ok)?, checkout)?;
        let is_of_table = |it: &Witness| it.case.name.starts_with("jvmti::universal_errors::");
        laboratory.witnesses.retain(|it| !(self.without_table && is_of_table(it)));
        let wanted = |mutant: &Mutant| {
            mutant.since <= laboratory.jdk.version.release()
                && (self.covers.is_empty() || self.covers.iter().any(|item| item == mutant.item))
                && (self.filters.is_empty()
                    || self.filters.iter().any(|part| mutant.name.contains(part)))
        };
        let mutants: Vec<Mutant> =
            catalogue().into_iter().filter(wanted).step_by(self.every.get()).collect();
        ensure!(!mutants.is_empty(), "the selection matches no mutant");
        if self.listed {
            return laboratory.try_entries(&mutants);
        }
        let queue = Mutex::new(mutants.iter());
        let next = || queue.lock().expect("nothing panics under this lock").next();
        let work = || -> Result<Vec<(&str, Fate)>> {
            std::iter::from_fn(next)
                .map(|it| Ok((it.name.as_str(), laboratory.fate_of(it)?)))
                .collect()
        };
        let jobs = self.jobs.map_or_else(std::thread::available_parallelism, Ok)?.get();
        let mut fates = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .map(|worker| worker.join().expect("no worker panics"))
                .collect::<Result<Vec<_>>>()
        })?
        .concat();
        fates.sort_unstable_by_key(|(name, _)| *name);
        let with = |wanted| fates.iter().filter(move |(_, fate)| *fate == wanted);
        let [killed, observed] = [Fate::Killed, Fate::Observed].map(|fate| with(fate).count());
        println!("\n{killed} of {} mutants killed, and {observed} more observed", fates.len());
        with(Fate::Survived).for_each(|(name, _)| println!("  survivor: {name}"));
        Ok(ExitCode::from(u8::from(100 * (killed + observed) < self.min_killed * fates.len())))
    }
}

impl Laboratory {
    fn new(home: &Path, checkout: &Path) -> Result<Self> {
        let cache = Cache::from_environment()?;
        let sound = Runner::new(Settings::new(&SUITES)?, cache.clone())?;
        let cases = Selection::default().cases(&SUITES)?;
        let witnesses =
            cases.into_iter().map(|case| Witness { case: Arc::new(case), sound: OnceLock::new() });
        let library = build_agent(checkout)?;
        // A JVM that cannot start with the agent would seem to kill every mutant.
        let mut trial = Settings::new(&[])?;
        trial.vm_options = VmOptions(planting(&library, &catalogue()[0]));
        Runner::new(trial, cache.clone())?.open_jdk(home)?;
        let jdk = sound.open_jdk(home)?;
        Ok(Self { cache, jdk, sound, library, witnesses: witnesses.collect() })
    }

    fn witnesses_of(&self, mutant: &Mutant) -> impl Iterator<Item = &Witness> {
        self.witnesses.iter().filter(|it| it.case.setup.covers.iter().any(|it| it == mutant.item))
    }

    /// Runs the cases that cover the mutant's item, until one fails that passes on the sound JVM.
    fn fate_of(&self, mutant: &Mutant) -> Result<Fate> {
        let mut witnesses = Vec::from_iter(self.witnesses_of(mutant));
        // The tables of errors cover many items, and are the likeliest killers of only one kind.
        witnesses.sort_by_key(|witness| witness.case.setup.covers.len());
        if mutant.name.ends_with("swallowed-error") {
            witnesses.reverse();
        }
        // Those that are likeliest to meet the occasion come first, and else the races come last.
        let hint = match mutant.name.rsplit_once('@').map(|(_, occasion)| occasion) {
            Some("virtual") => "Virtual",
            Some("beside-redefinition") => "race=Redefinition",
            _ => "no hint",
        };
        witnesses.sort_by_key(|it| (!it.case.name.contains(hint), it.case.name.contains("race=")));
        let mut observer = None;
        for Witness { case, sound } in witnesses {
            let measure =
                || Some(self.run(&self.sound, case)).filter(|it| it.verdict == Verdict::Pass);
            let Some(sound) = sound.get_or_init(measure) else { continue };
            let mut settings = Settings::new(&[])?;
            settings.planted_options = planting(&self.library, mutant);
            // Many mutants make a case wait for ever.
            settings.timeout_factor =
                (3.0 + 10.0 * sound.seconds) / case.setup.timeout.as_secs_f64();
            let result = self.run(&Runner::new(settings, self.cache.clone())?, case);
            ensure!(
                result.verdict != Verdict::Error,
                "{} under {}: {}",
                case.name,
                mutant.name,
                result.reason
            );
            if result.verdict == Verdict::Fail {
                let reason: String =
                    result.reason.lines().next().unwrap_or_default().chars().take(100).collect();
                println!(
                    "killed   {} by {}: {}",
                    mutant.name,
                    case.name,
                    jvm_conform_results::printable(&reason)
                );
                return Ok(Fate::Killed);
            }
            if let Some((key, _)) = changed_observations(sound, &result).first() {
                observer.get_or_insert_with(|| format!("{}: {key}", case.name));
            }
        }
        match &observer {
            Some(observer) => println!("observed {} by {observer}", mutant.name),
            None => println!("survived {}", mutant.name),
        }
        Ok(if observer.is_some() { Fate::Observed } else { Fate::Survived })
    }

    fn run(&self, runner: &Arc<Runner>, case: &Arc<Case>) -> CaseResult {
        // In a shared JVM where the case allows it, which is how a run would meet the mutant.
        let mut result = CaseResult::default();
        jvm_conform_core::execute_together(
            runner,
            std::slice::from_ref(case),
            &self.jdk,
            || true,
            |_, it| result = it,
        );
        // These failures are wanted, and their files would only fill the cache.
        result.discard_files();
        result
    }
}

fn planting(library: &Path, mutant: &Mutant) -> Vec<String> {
    vec![format!("-agentpath:{}={}", library.display(), mutant.name)]
}

fn build_agent(checkout: &Path) -> Result<PathBuf> {
    let target =
        crate::build(checkout, &["--package", "jvm-conform-mutant", "--example", "mutant"])?;
    Ok(target.join(format!("debug/examples/{DLL_PREFIX}mutant{DLL_SUFFIX}")))
}
