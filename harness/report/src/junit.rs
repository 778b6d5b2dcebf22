//! JUnit XML, with a `testsuite` per suite and JDK.

use crate::hunt::Hunted;
use crate::naming::{skip_message, test_name};
use anyhow::Result;
use jvm_conform_results::{CaseResult, Grid, ResultFile, Verdict, details, printable};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::io::Write;
use std::time::Duration;

/// Writes each result as a test, and a test with an error for each gap in an incomplete run.
pub fn write_junit(file: &ResultFile, out: &mut dyn Write) -> Result<()> {
    let (grid, hunts) = (Grid::of(file), Hunted::all(file));
    let mut report = Report::new("jvm-conform");
    for jdk in &grid.jdks {
        // Servers tell tests apart by class and name, and read a dot as the end of a package.
        let package = match grid.jdks.len() {
            1 => String::new(),
            _ => format!("jdk-{}.", jdk.label.replace('.', "_")),
        };
        for (name, results) in jdk.suites() {
            let mut suite = TestSuite::new(printable(&format!("{name} on JDK {}", jdk.label)));
            suite.add_property(("jdk", printable(jdk.home).as_str()));
            suite.set_time(duration(results.iter().map(|result| result.seconds).sum()));
            suite.add_test_cases(results.iter().map(|result| test_case(result, &package)));
            if let Some(hunt) = hunts.iter().find(|hunt| hunt.jdk_version() == jdk.version) {
                suite.set_system_out(printable(&hunt.account()));
            }
            report.add_test_suite(suite);
        }
    }
    if let gaps @ [_, ..] = file.gaps().as_slice() {
        let mut suite = TestSuite::new("completeness");
        suite.add_test_cases(gaps.iter().map(|gap| missing(&printable(gap))));
        report.add_test_suite(suite);
    }
    report.set_time(duration(file.results.iter().map(|result| result.seconds).sum()));
    Ok(report.serialize(out)?)
}

/// What did not run may be broken, so a server must not show the rest as green.
fn missing(gap: &str) -> TestCase {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(gap);
    let mut case = TestCase::new(gap, status);
    case.set_classname("jvm-conform.completeness");
    case
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

fn test_case(result: &CaseResult, package: &str) -> TestCase {
    let mut status = match result.verdict {
        Verdict::Pass | Verdict::UnexpectedPass => TestCaseStatus::success(),
        Verdict::Skip | Verdict::KnownDefect => TestCaseStatus::skipped(),
        Verdict::Fail => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Verdict::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let reason = printable(&result.reason);
    status.set_message(skip_message(result).map_or(reason.clone(), |message| printable(&message)));
    if result.verdict.went_wrong() {
        status.set_type(result.verdict.name());
        // Any escape that is left is one of our own colours.
        status.set_description(console::strip_ansi_codes(&details(result)).into_owned());
    }
    let class: Vec<&str> = result.case.split("::").take(2).collect();
    let mut case = TestCase::new(printable(&test_name(result)), status);
    case.set_classname(printable(&format!("{package}{}", class.join("."))));
    case.set_time(duration(result.seconds));
    if result.verdict == Verdict::UnexpectedPass {
        case.set_system_out(reason);
    } else if let Some(output) = result.launches.last().and_then(|launch| launch.output.as_ref()) {
        case.set_system_out(printable(output));
    }
    case
}
