//! The files for a project's CI, and the findings that it has accepted.

use super::native::{careless, check_native};
use super::*;
use serde_json::Value;

const LEAK: &str = "memory-leak GetClassSignature in prepared";

#[test]
fn each_report_has_the_finding_and_keeps_text_as_text() {
    let sandbox = Sandbox::new();
    let files =
        ["json", "junit", "sarif", "html"].map(|kind| (kind, sandbox.path(&format!("r.{kind}"))));
    let options = files.each_ref().map(|(kind, path)| format!("--{kind}={}", path.display()));
    let program = ["--runs=1", "--", "-cp", ".", "Program", "steady"];
    let arguments = Vec::from_iter(options.iter().map(String::as_str).chain(program));
    // The second time, each report replaces its own kind.
    for _ in 0..2 {
        check("throws,token=a-Secret-1", &arguments).expect(1, &["Watching the agent's calls"]);
    }
    let [json, junit, sarif, html] = files.map(|(_, path)| fs::read_to_string(path).unwrap());
    for text in [&json, &junit, &sarif, &html] {
        assert!(text.contains("transformer-throws") && !text.contains("-Secret-"), "{text}");
    }
    assert!(
        junit.contains("failures=\"1\"")
            && !junit.contains("<Program>")
            && !html.contains("<Program>")
    );
    let [json, sarif] = [json, sarif].map(|text| serde_json::from_str::<Value>(&text).unwrap());
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "Meddler.java");
    assert_eq!(place["region"]["startLine"], json["findings"][0]["place"]["line"]);
    let exposure = json["jdks"][0]["exposure"].as_array().unwrap();
    assert!(exposure.iter().any(|it| it["through"][0] == "ClassFileLoadHook"), "{exposure:?}");
    // Only the harness's own agent has retransformed a class.
    assert!(exposure.iter().all(|it| it["through"][0] != "RetransformClasses"), "{exposure:?}");
}

#[test]
fn an_accepted_finding_does_not_fail_and_hides_no_other() {
    let sandbox = careless();
    fs::write(sandbox.path("accepted.txt"), format!("\u{feff}# Known.\r\n{LEAK} \r\n\r\n"))
        .unwrap();
    let accepting = ["--accept=accepted.txt", "--json=first.json"];
    check_native(&sandbox, "leaks", &accepting).expect(0, &["all that was found is accepted"]);
    check_native(&sandbox, "calls-early", &["--accept=first.json"])
        .expect(1, &["wrong-phase", &format!("accepted, but not found: {LEAK}")]);
    check_native(&sandbox, "leaks", &["--accept=first.json", "--json=first.json"])
        .expect(2, &["is the input"]);
    check_native(&sandbox, "leaks", &["--accept=absent.txt"])
        .expect(2, &["cannot read the accepted findings"]);
}
