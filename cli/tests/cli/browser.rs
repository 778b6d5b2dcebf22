//! The HTML report in headless Chromium. `--include-ignored` runs these.

use crate::reports::{HOSTILE_JVM, HOSTILE_TEXT, result, write_results};
use crate::support::*;
use serde_json::{Value, json};
use std::fs;
use std::process::Command;

/// Opens `page.html` with this fragment, and returns what `script` returns there.
fn evaluate(sandbox: &Sandbox, fragment: &str, options: &[&str], script: &str) -> Value {
    let page = fs::read_to_string(sandbox.path("page.html")).unwrap();
    let probe = format!(
        "<script>addEventListener('load', () => {{ const answer = JSON.stringify((() => {{ {script} }})());
         document.body.textContent = 'ANSWER ' + new TextEncoder().encode(answer).join() + ' '; }})</script>"
    );
    // The sandbox's name is no good in a URL.
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("page.html"), page + &probe).unwrap();
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args(["--disable-background-networking", "--disable-component-update", "--dump-dom"]);
    // Chromium refuses its own sandbox to root.
    chromium.args(nix::unistd::geteuid().is_root().then_some("--no-sandbox")).args(options);
    chromium.arg(format!("--user-data-dir={}/profile", folder.path().display()));
    chromium.arg(format!("file://{}/page.html#{fragment}", folder.path().display()));
    let dom = ran(&mut chromium).expect(0, &["ANSWER "]).stdout;
    let bytes = dom.split("ANSWER ").nth(1).unwrap().split(' ').next().unwrap().split(',');
    serde_json::from_slice(&bytes.map(|byte| byte.parse().unwrap()).collect::<Vec<u8>>()).unwrap()
}

/// 1,000 cases on 3 JDKs. Each hundredth fails on 21, and each tenth is skipped on 17.
fn large_page() -> Sandbox {
    let sandbox = Sandbox::new();
    let results = ["17", "21", "25"].into_iter().flat_map(|jdk| {
        (0..1000).map(move |n| {
            let verdict = match (jdk, n % 100) {
                ("21", 0) => "fail",
                ("17", rest) if rest % 10 == 5 => "skip",
                _ => "pass",
            };
            let suite = if n < 300 { "gc" } else { "jvmti" };
            let mut result = result(&format!("{suite}::topic::case_{n:03}"), jdk, verdict);
            result["covers"] = json!([if n < 7 { "PopFrame" } else { "GetPhase" }]);
            result
        })
    });
    write_results(&sandbox, "r.json", results);
    sandbox.run(&["report", "r.json", "--html", "page.html"]).expect(1, &[]);
    sandbox
}

#[test]
#[ignore = "needs chromium"]
fn filters_narrow_3000_results() {
    let script = "
        const form = document.forms[0];
        const shown = () => [...document.querySelectorAll('.case')].filter(row => row.offsetParent).length;
        const set = (name, value) => {
            form[name][name == 'differs' ? 'checked' : 'value'] = value;
            form[name].dispatchEvent(new Event('input', {bubbles: true}));
            return shown();
        };
        const counts = [shown(), set('verdict', ''), set('suite', 'gc'), set('differs', true),
            set('text', 'CASE_2 rule'), location.hash, set('differs', false)];
        document.querySelector('button[value=PopFrame]').click();
        return [...counts, shown(), document.querySelector('#coverage summary').innerText,
            document.querySelectorAll('summary .chip').length];";
    assert_eq!(
        evaluate(&large_page(), "verdict=skip", &[], script),
        json!([
            100,
            1000,
            300,
            3,
            1,
            "#text=CASE_2+rule&suite=gc&differs=on",
            100,
            7,
            "JVMTI functions: 2 of 151 checked",
            3000
        ])
    );
}

#[test]
#[ignore = "needs chromium"]
fn the_page_follows_the_colour_scheme() {
    let sandbox = large_page();
    let script = "const style = getComputedStyle(document.body);
        return [style.color, style.backgroundColor].map(colour => colour.match(/\\d+/)[0] > 128);";
    let scheme = |number| format!("--blink-settings=preferredColorScheme={number}");
    assert_eq!(evaluate(&sandbox, "", &[&scheme(0)], script), json!([true, false]));
    assert_eq!(evaluate(&sandbox, "", &[&scheme(1)], script), json!([false, true]));
}

#[test]
#[ignore = "needs chromium"]
fn a_jvms_output_stays_text() {
    let sandbox = Sandbox::new();
    ran(&mut sandbox.stand_in(HOSTILE_JVM, &[CASE, "--html", "page.html"])).expect(1, &[]);
    let script = "const text = selector => document.querySelector(selector).textContent;
        return [document.title, document.images.length, text('.output'), text('.rerun')];";
    let rerun = &sandbox.first_result()["launches"][0]["rerun"];
    assert_eq!(
        evaluate(&sandbox, "", &[], script),
        json!(["jvm-conform results", 0, format!("stdout: {HOSTILE_TEXT}\n"), rerun])
    );
}
