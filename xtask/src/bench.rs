//! Times the runner beside the floor, which is its own `java` lines under xargs, and beside jtreg.

mod earlier;

use crate::timing::{compare, output};
use anyhow::{Context, Result, ensure};
use jvm_conform_case::platform;
use jvm_conform_jdk::Cache;
use jvm_conform_jdk::install::{locate, locate_default};
use jvm_conform_results::ResultFile;
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

const FORTY: &str = "[round=1,";
const ONE: &str = "[round=1,n=1]";
const FOUR_HUNDRED: &str = "sum";
const REAL_CASE: &str = "jvmti::sampling::negative_interval_is_observed";
/// One launch is short, and so needs more rounds for a steady median.
const ROUNDS_FOR_ONE: NonZero<usize> = NonZero::new(3).unwrap();

#[derive(clap::Args)]
pub struct Bench {
    /// [default: JAVA_HOME, then the java on PATH]
    #[arg(long, value_name = "HOME|VERSION")]
    jdk: Option<PathBuf>,
    /// Debian's package is jtreg7
    #[arg(long, value_name = "PROGRAM", default_value = "jtreg")]
    jtreg: PathBuf,
    /// For all three [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    #[arg(long, value_name = "N", default_value = "7")]
    rounds: NonZero<usize>,
    /// Time a fresh build and a whole run of HEAD beside those of this commit, in place of the small cases
    #[arg(long, value_name = "COMMIT")]
    beside: Option<String>,
}

struct Arena {
    folder: PathBuf,
    release: PathBuf,
    jdk: PathBuf,
    jtreg: PathBuf,
    jobs: NonZero<usize>,
}

impl Bench {
    pub fn execute(self, checkout: &Path) -> Result<ExitCode> {
        let (cache, folder) = (Cache::from_environment()?, tempfile::tempdir()?);
        let jdk = self.jdk.map_or_else(|| locate_default(&cache), |name| locate(&name, &cache))?;
        if let Some(commit) = &self.beside {
            return earlier::compare_with(commit, checkout, folder.path(), &jdk, self.rounds)
                .map(|()| ExitCode::SUCCESS);
        }
        output(Command::new(&self.jtreg).arg("-version").env("JAVA_HOME", &jdk))
            .context("install jtreg, or pass --jtreg")?;
        let packages = ["--release", "-p", "jvm-conform", "-p", "jvm-conform-bench-suite"];
        let arena = Arena {
            folder: folder.path().to_owned(),
            jdk,
            release: crate::build(checkout, &packages)?.join("release"),
            jtreg: self.jtreg,
            jobs: self.jobs.map_or_else(std::thread::available_parallelism, Ok)?,
        };
        arena.measure(self.rounds).map(|()| ExitCode::SUCCESS)
    }
}

impl Arena {
    fn measure(&self, rounds: NonZero<usize>) -> Result<()> {
        let small = |filter| self.ours("bench-suite", filter, "warm");
        let (forty, one) = (|| Ok(small(FORTY)), || Ok(small(ONE)));
        let real = || Ok(self.ours("jvm-conform", REAL_CASE, "warm"));
        let isolated = || {
            let mut command = small(FORTY);
            command.arg("--isolate");
            Ok(command)
        };
        let floor_of_forty = self.floor(isolated()?, "forty")?;
        self.copy_guests_for_jtreg()?;
        let jtreg = |tests| self.jtreg(tests, "jtreg-warm");
        let shared_jtreg = || Ok(self.jtreg("shared", "jtreg-shared"));
        output(&mut jtreg("tests")).and_then(|_| output(&mut shared_jtreg()?))?;

        println!("40 cases, warm");
        compare(
            rounds,
            &[
                ("jvm-conform", &forty),
                ("--isolate", &isolated),
                ("floor", &floor_of_forty),
                ("jtreg", &|| Ok(jtreg("tests"))),
                ("jtreg, shared", &shared_jtreg),
            ],
        )?;
        println!("40 cases, cold cache");
        let cold = || self.emptied("cold").map(|cache| self.ours("bench-suite", FORTY, cache));
        let cold_jtreg = || self.emptied("jtreg-cold").map(|work| self.jtreg("tests", work));
        let cold_shared = || self.emptied("jtreg-cold").map(|work| self.jtreg("shared", work));
        compare(
            rounds,
            &[("jvm-conform", &cold), ("jtreg", &cold_jtreg), ("jtreg, shared", &cold_shared)],
        )?;

        let more_rounds = rounds.saturating_mul(ROUNDS_FOR_ONE);
        println!("one case, warm");
        let (floor_of_one, one_jtreg) =
            (self.floor(one()?, "one")?, || Ok(jtreg("tests/Sum1.java")));
        compare(
            more_rounds,
            &[("floor", &floor_of_one), ("jvm-conform", &one), ("jtreg", &one_jtreg)],
        )?;
        println!("one case of the four suites, warm, and `list` on all of them");
        let list = || {
            let mut list = Command::new(self.release.join("jvm-conform"));
            // With these, no JVM could be found.
            list.arg("list").env_clear().env("JAVA_HOME", &self.folder);
            Ok(list)
        };
        compare(
            more_rounds,
            &[("floor", &self.floor(real()?, "real")?), ("jvm-conform", &real), ("list", &list)],
        )?;

        println!("10 times as many cases");
        compare(rounds, &[("40 cases", &forty), ("400 cases", &|| Ok(small(FOUR_HUNDRED)))])?;
        let [few, many] = [own_peak_kib(small(FORTY))?, own_peak_kib(small(FOUR_HUNDRED))?];
        println!("  peak memory of the harness: {few} KiB for 40, {many} KiB for 400");
        Ok(())
    }

    /// It writes all three reports, since jtreg writes its own.
    fn ours(&self, binary: &str, filter: &str, cache: &str) -> Command {
        let mut command = Command::new(self.release.join(binary));
        command
            .args(["run", filter, "--deny", "skip", "--jobs", &self.jobs.to_string(), "--jdk"])
            .arg(&self.jdk);
        command.args([
            "--json",
            "results.json",
            "--junit",
            "results.xml",
            "--html",
            "results.html",
        ]);
        command.current_dir(&self.folder).env("JVM_CONFORM_CACHE", cache);
        command
    }

    /// Runs `ours` once, and gives the command that repeats just its launches.
    fn floor(&self, mut ours: Command, name: &str) -> Result<impl Fn() -> Result<Command>> {
        output(&mut ours)?;
        let results = ResultFile::read(&self.folder.join("results.json"))?.results;
        let lines: Vec<Vec<String>> = results
            .into_iter()
            .flat_map(|result| result.launches)
            .map(|launch| launch.words())
            .collect();
        let (java, width) = (lines[0][0].clone(), lines[0].len() - 1);
        ensure!(
            lines.iter().all(|line| line.len() == width + 1),
            "xargs needs lines of one length"
        );
        let words: Vec<&str> =
            lines.iter().flat_map(|line| &line[1..]).map(String::as_str).collect();
        let input = self.folder.join(name);
        fs::write(&input, words.join("\0"))?;
        Ok(move || {
            let mut xargs = Command::new("xargs");
            xargs.args(["-0", "-P", &self.jobs.to_string(), "-n", &width.to_string(), &java]);
            xargs.stdin(fs::File::open(&input)?).current_dir(&self.folder);
            Ok(xargs)
        })
    }

    /// The cache keeps the sources beside their classes.
    fn copy_guests_for_jtreg(&self) -> Result<()> {
        let [tests, shared] = ["tests", "shared"].map(|name| self.folder.join(name));
        for folder in [&tests, &shared] {
            fs::create_dir(folder)?;
            fs::write(folder.join("TEST.ROOT"), "")?;
        }
        let builds = fs::read_dir(self.folder.join("warm/guests"))?.flatten();
        let sources = builds.flat_map(|build| fs::read_dir(build.path().join("sources"))).flatten();
        for source in sources.flatten().filter(|source| source.path().is_file()) {
            let text = fs::read_to_string(source.path())?;
            fs::write(shared.join(source.file_name()), text.replace("main/othervm", "main"))?;
            fs::write(tests.join(source.file_name()), text)?;
        }
        Ok(())
    }

    fn jtreg(&self, tests: &str, folder: &str) -> Command {
        let mut command = Command::new(&self.jtreg);
        command
            .env("JAVA_HOME", &self.jdk)
            .args(["-agentvm", &format!("-concurrency:{}", self.jobs)]);
        command.args([format!("-w:{folder}/work"), format!("-r:{folder}/report")]);
        command.arg(format!("-jdk:{}", self.jdk.display())).arg(tests).current_dir(&self.folder);
        command
    }

    fn emptied<'a>(&self, name: &'a str) -> Result<&'a str> {
        let folder = self.folder.join(name);
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        Ok(name)
    }
}

/// Not from `getrusage`, which would give the peak of a JVM.
fn own_peak_kib(mut command: Command) -> Result<u64> {
    let (mut child, mut peak) = (command.stdout(Stdio::null()).spawn()?, None);
    while child.try_wait()?.is_none() {
        peak = peak.max(platform::memory(child.id(), "VmHWM").ok().map(|bytes| bytes >> 10));
        std::thread::sleep(Duration::from_millis(1));
    }
    peak.context("the system does not give the peak")
}
