//! The answer of `check-agent` as SARIF 2.1.0.

use super::{AgentText, particulars};
use askama::filters::urlencode;
use jvm_conform_results::agent_check::Finding;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::Path;

/// A file below `root` is named from there, as code scanning wants it.
fn uri(file: &str, root: &Path) -> String {
    let path = Path::new(file).strip_prefix(root).unwrap_or(Path::new(file));
    let Ok(encoded) = urlencode(path.display());
    format!("{}{encoded}", if path.is_absolute() { "file://" } else { "" })
}

impl AgentText<'_> {
    /// A finding without a source file is put at `agent`, since code scanning needs some file.
    pub fn to_sarif(&self, root: &Path, agent: &str) -> Value {
        let rules = BTreeSet::from_iter(self.0.findings().map(|(_, finding)| finding.rule));
        let rules = rules
            .iter()
            .map(|it| json!({"id": it.id(), "shortDescription": {"text": it.statement()}}));
        let result = |(jdk, finding): (&str, &Finding)| {
            let place = finding.place.clone().unwrap_or_default();
            let file = uri(place.file.as_deref().unwrap_or(agent), root);
            let mut location = json!({"physicalLocation": {"artifactLocation": {"uri": file}}});
            if let Some(line) = place.line.filter(|line| *line > 0) {
                location["physicalLocation"]["region"] = json!({"startLine": line});
            }
            if let Some(function) = place.function {
                location["logicalLocations"] =
                    json!([{"fullyQualifiedName": function, "kind": "function"}]);
            }
            // Braces are placeholders in a message.
            let text = format!("{} (JDK {jdk})\n{}", finding.message, particulars(finding));
            let text = text.replace('{', "{{").replace('}', "}}");
            let suppressions = finding.accepted.then(|| json!({"kind": "external"}));
            json!({"ruleId": finding.rule.id(), "level": "error", "message": {"text": text},
                "locations": [location], "occurrenceCount": finding.count.max(1),
                "partialFingerprints": {"id/v1": finding.id}, "suppressions": suppressions.as_slice()})
        };
        let doubts = self.0.doubts();
        let notifications =
            doubts.iter().map(|it| json!({"level": "error", "message": {"text": it}}));
        json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{
            "tool": {"driver": {"name": "jvm-conform", "version": env!("CARGO_PKG_VERSION"),
                "rules": Vec::from_iter(rules)}},
            "invocations": [{"executionSuccessful": doubts.is_empty(),
                "toolExecutionNotifications": Vec::from_iter(notifications)}],
            "results": Vec::from_iter(self.0.findings().map(result)),
        }]})
    }
}
