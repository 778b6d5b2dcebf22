//! The answer of `check-agent` as JSON.

use super::AgentText;
use crate::DefectText;
use jvm_conform_results::agent_check::{Exposed, JdkCheck};
use serde_json::{Value, json};

impl AgentText<'_> {
    /// `--accept` reads its `findings` again.
    pub fn to_json(&self) -> Value {
        let findings = self.0.findings().map(|(jdk, finding)| {
            let mut value = json!(finding);
            value["jdk"] = json!(jdk);
            value
        });
        let exposed = |it: &Exposed| {
            let mut defect = DefectText(it.defect).to_json(None);
            defect["through"] = json!(it.through);
            defect["if_you_use"] = json!(it.conditions);
            defect["on_this_jdk"] = json!(it.is_here);
            defect["on_openj9"] = json!(it.is_on_openj9);
            defect
        };
        let on = |it: &JdkCheck| {
            json!({"jdk": it.jdk, "checked": it.checked, "not_checked": it.doubts, "notes": it.notes,
                "uses": it.usage.seen, "exposure": Vec::from_iter(it.exposure.iter().map(exposed))})
        };
        json!({"command": "check-agent", "format": 1, "agents": self.0.agents,
            "exit_code": self.0.exit_code(), "findings": Vec::from_iter(findings),
            "jdks": Vec::from_iter(self.0.jdks.iter().map(on)), "not_found": self.0.unused})
    }
}
