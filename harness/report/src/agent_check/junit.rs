//! The answer of `check-agent` as JUnit XML, with a `testsuite` for each JDK.

use super::{AgentText, particulars};
use jvm_conform_results::printable;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::io::Write;

impl AgentText<'_> {
    /// A finding is a failure, or a skip if it is accepted. What could not be checked is an error.
    pub fn write_junit(&self, out: &mut dyn Write) -> anyhow::Result<()> {
        let mut report = Report::new("jvm-conform check-agent");
        for check in &self.0.jdks {
            let mut suite = TestSuite::new(printable(&format!("check-agent on JDK {}", check.jdk)));
            let mut add = |name: &str, status| {
                let mut case = TestCase::new(printable(name), status);
                case.set_classname(printable(&format!(
                    "jdk-{}.check-agent",
                    check.jdk.replace('.', "_")
                )));
                suite.add_test_case(case);
            };
            for finding in &check.findings {
                let mut status = match finding.accepted {
                    true => TestCaseStatus::skipped(),
                    false => TestCaseStatus::non_success(NonSuccessKind::Failure),
                };
                status.set_type(finding.rule.id()).set_message(printable(&finding.message));
                status.set_description(printable(&particulars(finding)));
                add(&finding.id, status);
            }
            for doubt in &check.doubts {
                let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
                status.set_message(printable(doubt));
                add(doubt.lines().next().unwrap_or_default(), status);
            }
            if check.doubts.is_empty() && check.findings.iter().all(|it| it.accepted) {
                add("the agent has no fault that is not accepted", TestCaseStatus::success());
            }
            suite
                .set_system_out(printable(&[&check.checked[..], &check.notes].concat().join("\n")));
            report.add_test_suite(suite);
        }
        Ok(report.serialize(out)?)
    }
}
