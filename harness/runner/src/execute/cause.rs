//! A short text that is equal for failures with one origin.

use jvm_conform_jdk::crash;
use jvm_conform_results::{CaseResult, Verdict};

const FRAMES: usize = 2;
const LONGEST: usize = 120;
const HANG: &str = "hang";

pub fn is_hang(result: &CaseResult) -> bool {
    result.cause.as_ref().is_some_and(|cause| cause.starts_with(HANG))
}

pub fn of(result: &CaseResult) -> Option<String> {
    if !result.verdict.went_wrong() && result.verdict != Verdict::KnownDefect {
        return None;
    }
    // The reason of a failure starts with its first finding that is not a known defect.
    let findings = result.each_finding();
    let new = findings.iter().find(|finding| result.reason.starts_with(*finding));
    let finding = new.or(findings.first()).unwrap_or(&result.reason);
    let function = result.case.split('[').next().unwrap_or_default();
    Some(if let Some((_, headline)) = finding.split_once("the JVM crashed: ") {
        let error = headline.split([',', ';']).next().unwrap_or_default();
        let error = error.split(" (0x").next().unwrap_or_default();
        // A failed assertion has its file's whole path, which is the builder's.
        let error = error.rsplit_once('/').map_or(error, |(_, place)| place.trim_end_matches(')'));
        match crash::innermost_names(&result.stack).take(FRAMES).collect::<Vec<_>>().join(" < ") {
            frames if frames.is_empty() => format!("{error} in {function}"),
            frames => format!("{error} in {frames}"),
        }
    } else if finding.contains("the JVM hung: ") {
        // Where it stands still is seldom where it went wrong, and often cannot be told.
        match result.under.as_slice() {
            [] => format!("{HANG} in {function}"),
            under => format!("{HANG} under {}", under.join(", ")),
        }
    } else if let Some((rule, _)) = finding.split_once("}: ").filter(|_| result.scenario.is_some())
    {
        // One line of a generator checks many rules.
        format!("{rule}}} in {function}")
    } else if result.has_own_place && !finding.contains("waited in vain") {
        format!("check at {}", result.source)
    } else {
        let line = finding.lines().next().unwrap_or_default().split_whitespace();
        let words =
            line.map(|word| if word.contains(|c: char| c.is_ascii_digit()) { "#" } else { word });
        let text: String = words.collect::<Vec<_>>().join(" ").chars().take(LONGEST).collect();
        if result.verdict == Verdict::Error { text } else { format!("{text} in {function}") }
    })
}

#[test]
fn addresses_ids_and_cases_do_not_part_one_crash() {
    let cause = |case: &str, pc: u32, callee: &str| {
        of(&CaseResult {
            case: case.to_owned(),
            verdict: Verdict::Fail,
            reason: format!(
                "the JVM crashed: SIGSEGV (0xb) at pc={pc:#x}, V  [libjvm.so]; see hs_err_pid{pc}.log"
            ),
            stack: vec![
                format!("C  [libc.so.6+{pc:#x}]"),
                format!("V  [libjvm.so+{pc:#x}]  {callee}(int)+{pc:#x}"),
                format!("J {pc} c2 A.b()V (5 bytes) @ {pc:#x}"),
            ],
            ..CaseResult::default()
        })
    };
    assert_eq!(cause("a::b", 1, "Method::name").unwrap(), "SIGSEGV in Method::name < A.b");
    assert_eq!(cause("a::b", 1, "f"), cause("c::d", 2, "f"));
    assert_ne!(cause("a::b", 1, "f"), cause("a::b", 1, "g"));
}
