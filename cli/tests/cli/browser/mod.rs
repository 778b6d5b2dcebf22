//! The HTML report in headless Chromium. `--include-ignored` runs these.

mod chromium;

use crate::diff::write_an_upgrade;
use crate::reports::{HOSTILE_JVM, HOSTILE_TEXT, result, write_results};
use crate::support::*;
use chromium::Browser;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use std::process::Command;

const RERUN: &str = "(cd 'a b' && java -version)";

/// 1,000 cases on 3 JDKs. Each hundredth fails on 21, for one of two causes, and each tenth is
/// skipped on 17. Case 1 has a known defect on 17. A hunt on 21 has found the first cause.
fn write_large_page(sandbox: &Sandbox) {
    let results = ["17", "21", "25"].into_iter().flat_map(|jdk| {
        (0..1000).map(move |n| {
            let verdict = match (jdk, n % 100) {
                ("21", 99) => "fail",
                ("17", 1) if n == 1 => "known-defect",
                ("17", rest) if rest % 10 == 5 => "skip",
                _ => "pass",
            };
            let suite = if n < 300 { "gc" } else { "jvmti" };
            let mut result = result(&format!("{suite}::topic::case_{n:03}"), jdk, verdict);
            result["covers"] = json!([match n {
                5 => "PopFrame",
                6 | 7 => "SuspendThread",
                8 => "SuspendThreadList",
                99 => "suspension/mount",
                _ => "GetPhase",
            }]);
            if verdict == "fail" {
                result["cause"] = if n % 300 == 199 { "a crash" } else { "a check" }.into();
                result["launches"] = json!([{"rerun": RERUN}]);
            } else if verdict == "known-defect" {
                result["reason"] = "it is 2 (JDK-8000001: Miscounts badly.)".into();
                result["defects"] = json!([{"note": "Miscounts badly.", "bug": "JDK-8000001"}]);
            }
            result
        })
    });
    let finding = json!({"cause": "a crash", "seen": 3, "repeated": 10, "recurred": 4});
    let hunts = json!([{"jdk_version": "21", "seed": 7, "trials": 50, "findings": [finding]}]);
    let file = json!({"format": 1, "hunts": hunts, "results": Vec::from_iter(results)});
    fs::write(sandbox.path("r.json"), file.to_string()).unwrap();
    sandbox.run(&["report", "r.json", "--html", "page.html"]).expect(1, &[]);
}

fn large_page(fragment: &str) -> Browser {
    let sandbox = Sandbox::new();
    write_large_page(&sandbox);
    Browser::open(&sandbox.path("page.html"), fragment)
}

fn numbers(rows: Vec<String>) -> Vec<u32> {
    rows.iter().map(|name| name[name.len() - 3..].parse().unwrap()).collect()
}

#[test]
#[ignore = "needs chromium"]
fn filters_narrow_3000_results_and_stay_in_the_address() {
    let mut page = large_page("verdict=skip");
    assert_eq!(page.rows().len(), 100);
    assert_eq!(page.filter("verdict", "").len(), 1000);
    assert_eq!(page.filter("suite", "gc").len(), 300);
    assert_eq!(page.filter("differs", true).len(), 4);
    assert_eq!(numbers(page.filter("text", "CASE_2 rule")), [299]);
    assert_eq!(page.eval("location.hash"), "#text=CASE_2+rule&suite=gc&differs=on");
}

#[test]
#[ignore = "needs chromium"]
fn failures_come_first_by_cause_also_on_a_phone() {
    let mut page = large_page("");
    assert_eq!(numbers(page.rows())[..11], [99, 299, 399, 599, 699, 899, 999, 199, 499, 799, 0]);
    assert_eq!(page.eval("texts('#cases h3')"), json!(["a check", "a crash", "Other cases"]));
    assert_eq!(page.eval("texts('#failures code')"), json!(["a check", "a crash"]));
    page.resize(375, 667);
    let in_view = "selector => all(selector).slice(0, 2).map(it => it.getBoundingClientRect())
        .filter(box => box.width && box.top >= 0 && box.right <= 375 && box.bottom <= 667).length";
    assert_eq!(page.eval(&format!("({in_view})('#failures .fail')")), 2);
    page.eval("all('#cases h3')[0].scrollIntoView()");
    assert_eq!(page.eval(&format!("({in_view})('.case summary .fail')")), 2);
    assert_eq!(page.eval("document.documentElement.scrollWidth <= 375"), true);
}

#[test]
#[ignore = "needs chromium"]
fn two_of_three_jdks_are_compared() {
    let mut page = large_page("");
    page.filter("from", "17");
    page.filter("to", "25");
    assert_eq!(numbers(page.filter("differs", true)), [1]);
    page.filter("to", "21");
    let address = page.eval("location.hash");
    assert_eq!(address, "#from=17&to=21&differs=on");
    page.load(&address.as_str().unwrap()[1..]);
    assert_eq!(page.eval("form.shown.value"), "11 of 1000 cases, 10 worse, 1 better");
    assert_eq!(page.eval("texts('.change').slice(-2)"), json!(["worse", "better"]));
    assert_eq!(page.eval("texts('#heading .cell')"), json!(["17", "21"]));
}

#[test]
#[ignore = "needs chromium"]
fn a_known_defect_is_found_by_id_or_note_and_opens_on_its_note() {
    let mut page = large_page("");
    assert_eq!(numbers(page.filter("text", "8000001")), [1]);
    assert_eq!(numbers(page.filter("text", "miscounts")), [1]);
    let first = "const first = visible('.case')[0].querySelector('.about > *');
        [first.querySelector('b').textContent, first.querySelector('a').href]";
    assert_eq!(
        page.eval(first),
        json!(["Miscounts badly.", "https://bugs.openjdk.org/browse/JDK-8000001"])
    );
}

#[test]
#[ignore = "needs chromium"]
fn coverage_is_per_jdk_and_an_item_finds_just_its_cases() {
    let mut page = large_page("text=nothing");
    let counts = ["3 of 151", "4 of 151", "4 of 151"];
    assert_eq!(page.eval("texts('#coverage details:first-of-type b')"), json!(counts));
    let why = "all('#coverage button[value=PopFrame]')[0].parentNode.firstElementChild.textContent";
    assert_eq!(page.eval(why), "Not checked: the cause");
    let skips =
        "all('#coverage .counts').map(it => it.closest('[data-jdk]').dataset.jdk + it.textContent)";
    assert_eq!(page.eval(skips), json!(["17100the cause"]));
    page.eval("all('button[value=SuspendThread]')[0].click()");
    assert_eq!(numbers(page.rows()), [6, 7]);
}

#[test]
#[ignore = "needs chromium"]
fn a_hunts_findings_and_the_grid_of_races_are_shown() {
    let mut page = large_page("");
    let finding = page.eval("texts('.hunt li')[0]");
    assert!(finding.as_str().unwrap().contains("recurred in 4 of 10"), "{finding}");
    let cells = "all('td button[value=\"suspension/mount\"]').map(it => it.textContent)";
    assert_eq!(page.eval(cells), json!(["pass", "fail", "pass"]));
}

#[test]
#[ignore = "needs chromium"]
fn the_keyboard_alone_reaches_and_copies_a_rerun_line() {
    let mut page = large_page("");
    page.tab_to(".to-case");
    page.press("Enter");
    wait_until("the row has opened", || page.eval("all('.case[open]').length") == 1);
    page.tab_to(".rerun");
    page.tab_to(".copy");
    page.press("Enter");
    wait_until("it was copied", || page.eval("document.activeElement.textContent") == "Copied");
    assert_eq!(page.eval("navigator.clipboard.readText()"), RERUN);
}

#[test]
#[ignore = "needs chromium"]
fn merged_runs_are_each_described_as_they_ran() {
    let sandbox = Sandbox::new();
    sandbox.run(&["run", CASE, "--json", "a.json"]).expect(0, &[]);
    sandbox.run(&["run", CASE, "--vm-option=-Xint", "--json", "b.json"]).expect(0, &[]);
    let cut = json!({"format": 1, "not_run": 5, "results": [result(CASE, "99", "pass")]});
    fs::write(sandbox.path("c.json"), cut.to_string()).unwrap();
    sandbox.run(&["report", "a.json", "b.json", "--json", "ab.json"]).expect(0, &[]);
    sandbox.run(&["report", "c.json", "ab.json", "--html", "page.html"]).expect(2, &[]);
    let runs =
        "all('#totals li').map(it => [...it.querySelectorAll('.run')].map(it => it.textContent))";
    let only = format!("only {CASE}");
    assert_eq!(
        Browser::open(&sandbox.path("page.html"), "").eval(runs),
        json!([["cut short, with 5 not run"], [only], ["with -Xint", only]])
    );
}

#[test]
#[ignore = "needs chromium"]
fn a_diffs_page_opens_on_the_differences_also_of_one_jdk() {
    let sandbox = Sandbox::new();
    write_an_upgrade(&sandbox, ["21", "21"]);
    sandbox.run(&["diff", "a.json", "b.json", "--html", "page.html"]).expect(1, &[]);
    let mut page = Browser::open(&sandbox.path("page.html"), "");
    assert_eq!(page.eval("texts('h2')[0]"), "From 21 (A) to 21 (B), 5 of 5 cases differ");
    assert_eq!(
        page.eval("texts('.comparison .defect b')"),
        json!(["<b>Adds</b> (one) | too many."])
    );
    assert_eq!(page.rows(), ["gc::t::one", "gc::t::two"]);
    page.eval("all('.comparison .to-case').find(it => it.textContent == 'gc::t::y').click()");
    let opened = "all('.case[open] .name').map(it => it.textContent)";
    wait_until("a case of one side has opened", || page.eval(opened) == json!(["gc::t::y"]));
}

#[test]
#[ignore = "needs chromium"]
fn one_jdk_is_shown_alone_and_the_others_are_neither_seen_nor_searched() {
    let mut page = large_page("");
    assert_eq!(numbers(page.filter("text", "miscounts")), [1]);
    assert!(page.filter("jdk", "21").is_empty());
    assert_eq!(page.eval("texts('#heading .cell')"), json!(["21"]));
    page.load("jdk=25&case=gc::topic::case_099");
    assert_eq!(page.eval("texts('.case[open] .verdict, #cases h3')"), json!(["Other cases"]));
    page.load("from=17&to=21&case=gc::topic::case_099");
    assert_eq!(page.eval("texts('.case[open] .verdict')"), json!(["21 fail"]));
}

#[test]
#[ignore = "needs chromium"]
fn a_filtered_link_opens_at_the_cases() {
    let top = "Math.round(form.getBoundingClientRect().top) < 60";
    let mut page = large_page("text=case_001");
    assert_eq!(page.eval(top), true);
    page.load("");
    assert_eq!(page.eval(top), false);
}

#[test]
#[ignore = "needs chromium"]
fn the_lines_that_differ_are_marked_and_the_others_folded() {
    let sandbox = Sandbox::new();
    let observing = |(version, odd)| {
        let line = |n| format!("line {n}{}\n", if n == 700 { odd } else { "" });
        let mut result = result("gc::t::observes", version, "pass");
        result["observed"] = json!({"table": String::from_iter((0..900).map(line))});
        result
    };
    write_results(&sandbox, "r.json", [("17", "a"), ("21", "a"), ("25", "b")].map(observing));
    sandbox.run(&["report", "r.json", "--html", "page.html"]).expect(0, &[]);
    let mut page = Browser::open(&sandbox.path("page.html"), "from=21&to=25&case=gc::t::observes");
    assert_eq!(page.eval("texts('.differs')"), json!(["line 700a", "line 700b"]));
    let lines = "visible('.observed')[0].innerText.match(/^line/gm).length";
    assert_eq!(page.eval(lines), 7);
    page.eval("visible('.unfold')[0].click()");
    assert_eq!(page.eval(lines), 704);
    page.filter("to", "17");
    assert_eq!(page.eval("texts('.differs')"), json!([]));
}

#[test]
#[ignore = "needs chromium"]
fn two_jdks_of_a_run_are_compared_by_defect() {
    let sandbox = Sandbox::new();
    let race = "gc::races::beans::each_answer_was_true_at_some_moment[race=Redefinition]";
    write_results(&sandbox, "r.json", ["17.0.18", "21.0.10"].map(|it| result(race, it, "pass")));
    sandbox.run(&["report", "r.json", "--html", "page.html"]).expect(0, &[]);
    let mut page = Browser::open(&sandbox.path("page.html"), "from=17.0.18&to=21.0.10");
    assert_eq!(page.eval("texts('#balance')"), json!(["1 defect, 1 worse, 0 better"]));
}

#[test]
#[ignore = "needs chromium"]
fn coverage_counts_what_was_really_checked() {
    let sandbox = Sandbox::new();
    let race = "suspension::thread_stands_still_and_goes_on[race=Compilation]";
    let run = ["run", race, "pending_exception_outlasts_each_call", "--html", "page.html"];
    sandbox.run(&run).expect(0, &[]);
    let mut page = Browser::open(&sandbox.path("page.html"), "");
    assert_eq!(page.eval("texts('#coverage details:first-of-type b')"), json!(["4 of 151"]));
    let mut why = |item: &str| {
        page.eval(&format!(
            "all('#coverage p button[value=\"{item}\"]')[0].parentNode.firstElementChild.textContent"
        ))
    };
    assert_eq!(why("PopFrame"), "Not checked: it was tried for errors only");
    assert_eq!(why("suspension/mount"), "Not checked: no case of this run covers it");
}

#[test]
#[ignore = "needs chromium"]
fn a_jvms_output_stays_text() {
    let sandbox = Sandbox::new();
    ran(&mut sandbox.stand_in(HOSTILE_JVM, &[CASE, "--html", "page.html"])).expect(1, &[]);
    let script = "[document.title, document.images.length, ...all('.output, .rerun').map(it => it.textContent)]";
    let rerun = &sandbox.first_result()["launches"][0]["rerun"];
    assert_eq!(
        Browser::open(&sandbox.path("page.html"), "").eval(script),
        json!(["jvm-conform results", 0, format!("stdout: {HOSTILE_TEXT}\n"), rerun])
    );
}

/// Deque's checker, from its jar on Maven Central.
fn axe() -> String {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("axe");
    if !folder.join("axe.min.js").exists() {
        fs::create_dir_all(&folder).unwrap();
        let project = "<groupId>a</groupId><artifactId>a</artifactId><version>1</version>";
        let project = format!("<project><modelVersion>4.0.0</modelVersion>{project}</project>");
        fs::write(folder.join("pom.xml"), project).unwrap();
        let mut maven = Command::new("mvn");
        maven.args(["-B", "-q", "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:unpack"]);
        maven.args(["-Dartifact=com.deque.html.axe-core:selenium:4.10.1", "-DoutputDirectory=."]);
        maven.arg("-DmarkersDirectory=markers");
        ran(maven.current_dir(&folder)).expect(0, &[]);
    }
    fs::read_to_string(folder.join("axe.min.js")).unwrap()
}

#[test]
#[ignore = "needs chromium and maven"]
fn the_page_follows_the_colour_scheme_and_passes_axe_in_both() {
    let mut page = large_page("text=case_00");
    page.eval(&axe());
    // The checker takes long over hidden rows, and over items that are all alike.
    page.eval(
        "all('.case').slice(2).filter(it => it.hidden).forEach(it => it.remove());
         all('#coverage [data-jdk]:last-child, .unchecked:nth-child(n+4), tr:nth-child(n+3)').forEach(it => it.remove());
         all('.case, .group').forEach(it => { it.hidden = false; it.style.contentVisibility = 'visible'; });
         all('details').forEach(it => it.open = true)",
    );
    let is_light = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] > 128";
    let violations = "axe.run().then(all => all.violations.map(it => [it.id, it.nodes[0].failureSummary, it.nodes[0].html]))";
    for (scheme, width) in [("light", 1280), ("dark", 375)] {
        page.prefer(scheme);
        page.resize(width, 800);
        assert_eq!(page.eval(is_light), scheme == "light");
        assert_eq!(page.eval(violations), Value::Array(Vec::new()), "{scheme}");
    }
}
