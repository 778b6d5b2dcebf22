//! What `defects --crash` prints.

use crate::defects::OPENJ9_STANDING;
use crate::{DefectText, Document};
use jvm_conform_jdk::crash::{CrashReport, Origin, is_stripped};
use jvm_conform_results::known_defects::{Confidence, CrashMatch, Measured};
use serde_json::{Value, json};

const FRAMES_SHOWN: usize = 6;

/// A crash, and the known defects at its place.
pub struct CrashAnswer<'a> {
    /// The user's report.
    pub report: &'a CrashReport,
    /// The surest first.
    pub matches: &'a [CrashMatch<'a>],
    /// The builds on which the entries were measured.
    pub measured: &'a Measured,
}

impl CrashAnswer<'_> {
    /// Those that may be the crash, and those that only have its place.
    fn parts(&self) -> (&[CrashMatch<'_>], &[CrashMatch<'_>]) {
        self.matches
            .split_at(self.matches.partition_point(|it| it.confidence != Confidence::Unlikely))
    }

    fn place(&self) -> String {
        match (self.report.origin(), self.report.foreign_caller()) {
            _ if self.report.headline.contains("insufficient memory") => {
                "The JVM ran out of native memory, which is mostly a limit of the machine or the container.".into()
            }
            (Origin::Jdk, Some(caller)) => format!(
                "The crash is in the JVM, in a call from {caller}. A wrong argument from there can cause that."
            ),
            (Origin::Jdk, None) if self.report.usage.agents.as_ref().is_some_and(|it| it.has_native) => {
                "The crash is in the JDK's own code. A native agent was loaded, whose mistake can also cause that.".into()
            }
            (Origin::Jdk, None) => "The crash is in the JDK's own code, not in an agent.".into(),
            (Origin::Agent(name), _) => format!("The crash is in the agent {name}, not in the JVM."),
            (Origin::Library(name), _) => format!(
                "The crash is in the native library {name}, not in the JVM. The command line does not load it as an agent."
            ),
            (Origin::JavaCode, _) => "The crash is in Java code, or in code that the JVM has generated.".into(),
            (Origin::Unknown, _) => "The report does not tell in whose code the crash is.".into(),
        }
    }

    /// Why a known defect may have been missed.
    fn limits(&self) -> Vec<String> {
        let report = self.report;
        let unmeasured =
            report.version.as_ref().filter(|it| report.is_hotspot && !self.measured.has(it));
        let limits = [
            (!report.is_hotspot).then(|| OPENJ9_STANDING.to_owned()),
            report.lacks_stack.then(|| "The report ends before the thread's stack.".to_owned()),
            report.lacks_callers.then(|| {
                "The report lacks the callers of the frame that crashed, so most known crashes cannot be \
                 recognised. OpenJ9 often prints more frames to its standard error than a javacore has."
                    .to_owned()
            }),
            is_stripped(&report.stack).then(|| {
                "The JVM's frames have no names, so most known crashes cannot be recognised. If that build's \
                 libjvm has its symbols, pass its home with --jdk."
                    .to_owned()
            }),
            unmeasured.and_then(|version| self.measured.standing(version)),
        ];
        limits.into_iter().flatten().collect()
    }

    /// For people.
    pub fn to_document(&self) -> Document {
        let (report, (matches, similar)) = (self.report, self.parts());
        let mut page = Document::new(match matches.first().map(|it| it.confidence) {
            None => "No known defect matches this crash.",
            Some(Confidence::Likely) => "This crash is likely a known defect.",
            Some(_) => "This crash may be a known defect.",
        });
        let version =
            report.version.as_ref().map_or("an unknown JDK".to_owned(), |it| format!("JDK {it}"));
        let vm = if report.vm.is_empty() { String::new() } else { format!(" ({})", report.vm) };
        page.paragraph(&format!("The report is of {version}{vm}. {}", self.place()));
        let frames = report.stack.iter().take(FRAMES_SHOWN).map(String::as_str);
        let error = report.headline.split(", V  ").next().unwrap_or_default();
        page.code(&Vec::from_iter([error].into_iter().chain(frames)).join("\n"));
        if let limits @ [_, ..] = self.limits().as_slice() {
            page.paragraph(&limits.join(" "));
        }
        for CrashMatch { defect, confidence, reasons } in matches {
            let (defect, about) = (DefectText(defect), &defect.about);
            page.heading(&defect.title);
            page.paragraph(&about.note);
            let rows = [
                ("Id", about.id.clone()),
                ("Bug", about.bug.clone()),
                ("Fixed in", Some(defect.fixed_in())),
                ("Yours", report.version.as_ref().map(|version| defect.remedy(version))),
                ("Workaround", defect.workaround.clone()),
            ];
            let rows = rows.into_iter().filter_map(|(name, value)| Some([name.to_owned(), value?]));
            page.table(["Match", &format!("{}: {}", confidence.name(), reasons.join("; "))], rows);
        }
        if matches.is_empty() && !similar.is_empty() {
            page.heading("Other defects that crash at this place");
            let rows = similar.iter().map(|it| {
                [
                    it.defect.title.clone(),
                    it.reasons.join("; "),
                    it.defect.about.identity().to_owned(),
                ]
            });
            page.table(["Defect", "Why it does not fit", "Id"], rows);
        }
        page
    }

    /// The same answer for programs to read.
    pub fn to_json(&self) -> Value {
        let (report, (matches, similar)) = (self.report, self.parts());
        let each = |matches: &[CrashMatch]| {
            Value::from_iter(matches.iter().map(|it| {
                let mut defect = DefectText(it.defect).to_json(report.version.as_ref());
                (defect["match"], defect["reasons"]) =
                    (it.confidence.name().into(), json!(it.reasons));
                defect
            }))
        };
        let crash = json!({"version": report.version.as_ref().map(ToString::to_string), "vm": report.vm,
            "error": report.headline, "stack": report.stack, "origin": report.origin(), "limits": self.limits()});
        json!({"crash": crash, "defects": each(matches), "similar": each(similar)})
    }
}
