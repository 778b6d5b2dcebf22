//! The answer of `check-agent`, for people.

mod json;
mod junit;
mod sarif;

use crate::{DefectText, Document};
use jvm_conform_results::agent_check::{AgentCheck, Exposed, Finding, JdkCheck};
use jvm_conform_results::counted;

/// A terminal shows so many findings of a rule, and so many defects of a JVM. Files have all.
const MOST_IN_A_TERMINAL: usize = 8;

/// The answer of `check-agent` in each format.
pub struct AgentText<'a>(pub &'a AgentCheck<'a>);

/// The lines below a finding's message.
fn particulars(finding: &Finding) -> String {
    let fields = [
        ("rule", Some(finding.rule.statement().to_owned())),
        ("count", Some(finding.count.to_string())),
        ("callback", finding.callback.clone()),
        ("at", finding.place.as_ref().map(ToString::to_string)),
        ("details", Some(finding.details.join("\n"))),
        ("id", Some(finding.id.clone())),
    ];
    let mut text = String::new();
    for (name, value) in fields {
        for (index, line) in value.unwrap_or_default().lines().enumerate() {
            let label = if index == 0 { format!("{name}:") } else { String::new() };
            text += &format!("{label:<10}{line}\n");
        }
    }
    text
}

fn verdict(check: &JdkCheck) -> String {
    let accepted = check.findings.iter().filter(|it| it.accepted).count();
    let also = if accepted > 0 { format!(" {accepted} more are accepted.") } else { String::new() };
    match (check.findings.len() - accepted, check.doubts.is_empty()) {
        (0, true) if accepted == 0 => {
            format!("On JDK {}, no fault of the agent was found.", check.jdk)
        }
        (0, true) => format!("On JDK {}, all that was found is accepted.", check.jdk),
        (0, false) => format!("On JDK {}, the agent could not be cleared.", check.jdk),
        (open, _) => format!(
            "On JDK {}, there {} {}.{also}",
            check.jdk,
            if open == 1 { "is" } else { "are" },
            counted(open, "finding")
        ),
    }
}

fn list(page: &mut Document, heading: &str, lines: &[String]) {
    if !lines.is_empty() {
        page.heading(heading);
        page.code(&lines.join("\n"));
    }
}

fn exposure(page: &mut Document, check: &JdkCheck, most: usize) {
    let mut table = |heading: &str, is_chosen: fn(&&Exposed) -> bool| {
        let all = Vec::from_iter(check.exposure.iter().filter(is_chosen));
        if all.is_empty() {
            return;
        }
        page.heading(heading);
        let rows = all.iter().take(most).map(|it| {
            let conditions = (!it.conditions.is_empty())
                .then(|| format!(", if you use {}", it.conditions.join(", and ")));
            [
                DefectText(it.defect).harm().to_owned(),
                it.defect.title.clone(),
                it.through.join(" and ") + &conditions.unwrap_or_default(),
                if it.is_here && it.is_on_openj9 { "too" } else { "" }.to_owned(),
                it.defect.about.bug.clone().unwrap_or_default(),
            ]
        });
        page.table(["Harm", "Defect", "Through", "OpenJ9", "Bug"], rows);
        if all.len() > most {
            page.paragraph(&format!(
                "And {} more, which --html and --json list.",
                all.len() - most
            ));
        }
    };
    table(&format!("Known defects of JDK {} that this agent can meet", check.jdk), |it| it.is_here);
    table("Other defects that it would meet on OpenJ9", |it| !it.is_here);
}

/// What a terminal shows for one JDK after the comparisons, which have their own text.
pub fn faults_on(check: &JdkCheck) -> String {
    let mut page = Document::new(&format!("What was watched on JDK {}", check.jdk));
    page.code(&check.checked.join("\n"));
    list(&mut page, "Notes", &check.notes);
    exposure(&mut page, check, MOST_IN_A_TERMINAL);
    let (brief, full): (Vec<_>, Vec<_>) =
        check.findings.iter().partition(|it| it.accepted || it.rule.is_a_comparison());
    if !full.is_empty() {
        page.heading("Findings");
    }
    for own in full.chunk_by(|a, b| a.rule == b.rule) {
        for finding in own.iter().take(MOST_IN_A_TERMINAL) {
            page.code(&format!("* {}\n{}", finding.message, particulars(finding)));
        }
        let rest = own.iter().skip(MOST_IN_A_TERMINAL).map(|it| it.id.clone());
        list(&mut page, "More findings of this rule", &Vec::from_iter(rest));
    }
    for (heading, accepted) in [("The ids of the differences above", false), ("Accepted", true)] {
        let ids = brief.iter().filter(|it| it.accepted == accepted).map(|it| it.id.clone());
        list(&mut page, heading, &Vec::from_iter(ids));
    }
    page.paragraph(&verdict(check));
    page.to_text()
}

impl AgentText<'_> {
    /// One page with all that was found.
    pub fn to_document(&self) -> Document {
        let mut page = Document::new("Check of an agent");
        page.code(&self.0.agents.join("\n"));
        self.0.jdks.iter().for_each(|check| page.paragraph(&verdict(check)));
        for check in &self.0.jdks {
            for finding in &check.findings {
                let accepted = if finding.accepted { ", accepted" } else { "" };
                page.heading(&format!("{} (JDK {}{accepted})", finding.message, check.jdk));
                page.code(&particulars(finding));
            }
            let on = |heading| format!("{heading} on JDK {}", check.jdk);
            list(&mut page, &on("Not checked"), &check.doubts);
            list(&mut page, &on("Checked"), &check.checked);
            list(&mut page, &on("Notes"), &check.notes);
            exposure(&mut page, check, usize::MAX);
        }
        list(&mut page, "Accepted, but not found", &self.0.unused);
        page
    }
}
