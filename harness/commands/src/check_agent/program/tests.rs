//! Simulated programs, each of which prints a total beside its own kind of noise.

use super::sampling::{Difference, Run, Sampling};
use crate::check_agent::frequency::Conclusion;
use crate::check_agent::launcher::Ending;
use fastrand::Rng;
use std::time::Duration;

/// Gives the output for a total.
type Program = fn(&mut Rng, u32) -> String;

fn some(rng: &mut Rng, most: usize, mut line: impl FnMut(&mut Rng, usize) -> String) -> String {
    (0..rng.usize(..=most)).map(|number| line(rng, number) + "\n").collect()
}

fn word(rng: &mut Rng) -> String {
    (0..rng.usize(3..9)).map(|_| rng.alphanumeric()).collect()
}

const NOISY: [(&str, Program); 15] = [
    ("a hash", |rng, total| format!("Account@{:x} has {total}", rng.u32(..))),
    ("a random word", |rng, total| format!("{} {total} {}", word(rng), word(rng))),
    ("a list of any length", |rng, total| {
        let [before, after] = [(); 2].map(|()| some(rng, 4, |rng, _| word(rng)).replace('\n', ","));
        format!("{before}{total},{after}")
    }),
    ("a sign", |rng, total| format!("{};{total}", rng.i32(..))),
    ("a countdown", |rng, total| {
        let ticks = (0..rng.u32(1..60)).rev().map(|tick| format!("tick {tick}\n"));
        format!("{}12:00:07.{} INFO total = {total}", String::from_iter(ticks), rng.u32(..))
    }),
    ("bare numbers", |rng, total| {
        some(rng, 30, |rng, _| rng.u32(38..46).to_string()) + &total.to_string()
    }),
    ("bare numbers around it", |rng, total| {
        let [before, after] = [(); 2].map(|()| some(rng, 9, |rng, _| rng.u64(..).to_string()));
        format!("{before}{total}\n{after}")
    }),
    ("rows of one form", |rng, total| {
        let row = |row| {
            format!("{},{row},{}\n", rng.u64(..), if row == 3 { total } else { rng.u32(38..46) })
        };
        (0..6).map(row).collect()
    }),
    ("threads", |rng, total| {
        let mut tasks = [0, 1, 2, 3, 4];
        rng.shuffle(&mut tasks);
        let line = |(place, task): (usize, &u32)| {
            let result = if *task == 2 { total } else { task * 100 };
            format!("#{place} worker-{} task {task}: {result}\n", rng.u8(1..4))
        };
        tasks.iter().enumerate().map(line).collect()
    }),
    ("repeated lines of two forms", |rng, total| {
        some(rng, 9, |rng, _| format!("{} idle", rng.u64(..)))
            + &some(rng, 9, |rng, _| format!("{} sold at {total}", rng.u64(..)))
    }),
    ("a rare word in its line", |rng, total| {
        format!("{} total {total}", if rng.u8(..10) == 0 { "slow" } else { "fast" })
    }),
    ("a rare line", |rng, total| {
        format!("{}total {total}", if rng.u8(..10) == 0 { "retrying\n" } else { "" })
    }),
    ("many rare variants", |rng, total| {
        let line = |id| format!("job {id} {}\n", if rng.u8(..30) == 0 { "late" } else { "done" });
        String::from_iter((100..130).map(line)) + &format!("{} total {total}", rng.u64(..))
    }),
    ("a choice of branches", |rng, total| match rng.bool() {
        true => format!("start\nheads {total}"),
        false => "start\ntails 17".to_owned(),
    }),
    ("a few statuses", |rng, total| {
        let line = |rng: &mut Rng| format!("status {}\n", [200, 404, total][rng.usize(..3)]);
        (0..rng.usize(40..60)).map(|_| line(rng)).collect()
    }),
];

fn run(ending: Ending, stdout: String, stderr: &str) -> Run {
    Run { ending, streams: [stdout, stderr.to_owned()], elapsed: Duration::from_millis(100) }
}

fn check_runs(mut launch: impl FnMut(bool) -> Run) -> Vec<Difference> {
    let banners =
        ["openjdk 21\n", "agent 1.0\n\nopenjdk 21\n"].map(|it| [String::new(), it.to_owned()]);
    Sampling::run(None, banners, |has_agent| Ok(launch(has_agent))).unwrap().1
}

/// The agent turns 42 into 41 in this share of the runs.
fn check(program: impl Fn(&mut Rng, u32) -> String, rate: f64, seed: u64) -> Vec<Difference> {
    let mut rng = Rng::with_seed(seed);
    check_runs(|has_agent| {
        let total = if has_agent && rng.f64() < rate { 41 } else { 42 };
        run(Ending::Success, program(&mut rng, total), "")
    })
}

/// The lines of the one difference between two outputs that never vary.
fn lines_of_change([without, with]: [&str; 2]) -> Vec<String> {
    let output = |has_agent| if has_agent { with } else { without }.to_owned();
    let differences = check_runs(|has_agent| run(Ending::Success, output(has_agent), ""));
    differences.into_iter().flat_map(|it| it.lines).collect()
}

fn conclusion(differences: &[Difference]) -> Conclusion {
    differences.first().map_or(Conclusion::Chance, |it| it.conclusion)
}

#[test]
fn noise_alone_is_no_change() {
    for (seed, (noise, program)) in (0..).zip(NOISY) {
        let differences = check(program, 0.0, seed);
        assert_eq!(conclusion(&differences), Conclusion::Chance, "{noise}: {differences:?}");
    }
}

#[test]
fn a_changed_value_is_found_beside_any_noise() {
    for (seed, (noise, program)) in (0..).zip(NOISY) {
        let differences = check(program, 1.0, seed);
        assert_eq!(conclusion(&differences), Conclusion::Proven, "{noise}");
        let lines = &differences[0].lines;
        assert!(
            lines.iter().any(|it| it.contains("41") || it.contains("42")),
            "{noise}: {lines:?}"
        );
    }
}

#[test]
fn a_changed_value_is_found_after_any_separator() {
    for separator in ["|", ":", ".", "-", "_", "/", "@", "\t", "x", "total", "→"] {
        let program = |rng: &mut Rng, total| format!("{}{separator}{total}", rng.u64(..));
        assert_eq!(conclusion(&check(program, 1.0, 1)), Conclusion::Proven, "{separator}");
    }
}

#[test]
fn a_change_at_times_is_found_and_counted() {
    for every in [2, 10] {
        let (mut rng, mut runs) = (Rng::with_seed(1), 0);
        let differences = check_runs(|has_agent| {
            runs += usize::from(has_agent);
            let total = if has_agent && runs % every == 0 { 41 } else { 42 };
            run(Ending::Success, format!("{}|{total}", rng.u64(..)), "")
        });
        assert_eq!(conclusion(&differences), Conclusion::Proven);
        assert_eq!(differences[0].frequency.counts, [0, runs / every]);
    }
}

#[test]
fn what_is_too_rare_to_prove_is_not_cleared() {
    let at = |odd_runs: &[usize], ending: Ending, stdout: &str| {
        let mut runs = 0;
        conclusion(&check_runs(|has_agent| {
            runs += usize::from(has_agent);
            match has_agent && odd_runs.contains(&runs) {
                true => run(ending.clone(), stdout.to_owned(), ""),
                false => run(Ending::Success, "42".to_owned(), ""),
            }
        }))
    };
    assert_eq!(at(&[5], Ending::Success, "41"), Conclusion::Chance);
    assert_eq!(at(&[5, 50], Ending::Success, "41"), Conclusion::Undecided);
    assert_eq!(at(&[5], Ending::Failure("exit code 1".into()), "42"), Conclusion::Undecided);
    assert_eq!(at(&[5], Ending::Crash("SIGSEGV".into()), "42"), Conclusion::Proven);
    assert_eq!(at(&[5], Ending::Hang, "42"), Conclusion::Proven);
}

#[test]
fn lines_are_shown_in_their_order() {
    let error = "java.lang.VerifyError: Bad return type\nException Details:\n  Location:\n    A.b()I @2\n  Bytecode:\n    0000000: 102a b0";
    let due = ["-sum 7".to_owned()].into_iter().chain(error.lines().map(|it| format!("+{it}")));
    assert_eq!(lines_of_change(["sum 7", error]), Vec::from_iter(due));
}

#[test]
fn a_line_that_is_lost_repeated_moved_or_indented_is_a_change() {
    assert_eq!(lines_of_change(["a\nb", "a"]), ["-b"]);
    assert_eq!(lines_of_change(["a\nb", "a\nb\nb"]), ["+b"]);
    assert_eq!(lines_of_change(["a\nb", "b\na"]), ["`b` comes before `a`"]);
    assert_eq!(lines_of_change(["a", " a"]), ["-a", "+ a"]);
    assert_eq!(lines_of_change(["a 1\nb 2", "a 2\nb 1"]), ["-a 1", "-b 2", "+a 2", "+b 1"]);
}

#[test]
fn an_agent_may_slow_a_program_down() {
    assert_eq!(lines_of_change(["took 0 ms: 42", "took 25 ms: 42"]), [""; 0]);
    assert_eq!(lines_of_change(["took 0 ms: 42", "took 25 ms: 41"]).len(), 2);
    assert_eq!(lines_of_change(["waits 42 ms", "waits 41 ms"]).len(), 2);
    let mut rng = Rng::with_seed(1);
    let differences = check_runs(|has_agent| {
        let [seconds, part] = [u32::from(has_agent) * 11 + 1, rng.u32(100..999)];
        run(Ending::Success, format!("time={seconds}.{part}, or {seconds},{part} ms"), "")
    });
    assert_eq!(conclusion(&differences), Conclusion::Chance, "{differences:?}");
}

#[test]
fn the_agents_own_lines_hide_none_of_the_programs() {
    let lines = |[without, with]: [&str; 2]| {
        let stderr = |has_agent| if has_agent { with } else { without };
        let differences = check_runs(|it| run(Ending::Success, String::new(), stderr(it)));
        Vec::from_iter(differences.into_iter().flat_map(|it| it.lines))
    };
    assert_eq!(lines(["a\n\nb", "agent 1.0\n\na\n\nagent 2.0\nb"]), [""; 0]);
    assert_eq!(lines(["agent 42", "agent 1.0\n\nagent 41"]), ["-agent 42", "+agent 41"]);
}

#[test]
fn output_in_which_all_varies_is_not_compared() {
    let compared = |program: fn(&mut Rng) -> String| {
        let mut rng = Rng::with_seed(1);
        let launch = |_| Ok(run(Ending::Success, program(&mut rng), ""));
        Sampling::run(None, Default::default(), launch).unwrap().0.compared_lines()
    };
    assert_eq!(compared(|_| String::new()), [0, 0]);
    assert_eq!(
        compared(|rng| format!("{}\n\n{:x}-{:x}", rng.f64(), rng.u32(..), rng.u32(..))),
        [0, 3]
    );
    assert_eq!(compared(|rng| format!("2027-01-02T12:00:07.{}Z", rng.u32(..))), [0, 1]);
    assert_eq!(compared(|rng| format!("{}\n{}|42", rng.u32(..), rng.u32(..))), [1, 2]);
}
