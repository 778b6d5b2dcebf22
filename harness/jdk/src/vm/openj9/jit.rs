//! Translates HotSpot's flags about what is compiled, and when, into one `-Xjit` option.

use std::collections::BTreeMap;

/// Each `CompileCommand` that has a counterpart, and the filter that this is.
const FILTERS: [(&str, &str); 3] =
    [("compileonly", "limit"), ("exclude", "exclude"), ("dontinline", "dontInline")];
const WHILE_THE_CALLER_WAITS: &str = "disableAsyncCompilation";

/// Leaves the other flags as they are.
pub fn translate(flags: &[String]) -> Vec<String> {
    let (mut others, mut settings) = (Vec::new(), Vec::new());
    let mut filters: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for flag in flags {
        if let Some(command) = flag.strip_prefix("-XX:CompileCommand=") {
            let (command, methods) = command.split_once(',').unwrap_or_default();
            if let Some((_, filter)) = FILTERS.iter().find(|(name, _)| *name == command) {
                filters.entry(filter).or_default().push(pattern(methods));
            }
        } else if let Some(calls) = flag.strip_prefix("-XX:CompileThreshold=") {
            settings.push(format!("count={calls}"));
        } else {
            match flag.as_str() {
                "-Xcomp" => settings.extend(["count=0", WHILE_THE_CALLER_WAITS].map(String::from)),
                "-Xbatch" => settings.push(WHILE_THE_CALLER_WAITS.to_owned()),
                "-XX:-DoEscapeAnalysis" => settings.push("disableEscapeAnalysis".to_owned()),
                "-Xmixed" | "-XX:-TieredCompilation" => {}
                _ => others.push(flag.clone()),
            }
        }
    }
    settings.extend(filters.iter().map(|(name, all)| format!("{name}={{{}}}", all.join("|"))));
    // It would switch the JIT on again.
    if !settings.is_empty() && !others.iter().any(|flag| flag == "-Xint") {
        others.push(format!("-Xjit:{}", settings.join(",")));
    }
    others
}

/// OpenJ9 matches the signature too. HotSpot also takes `package.Class::method`.
fn pattern(methods: &str) -> String {
    let methods = match methods.split_once("::") {
        Some((class, method)) => format!("{}.{method}", class.replace('.', "/")),
        None => methods.to_owned(),
    };
    if methods.ends_with('*') { methods } else { methods + "(*" }
}

#[test]
fn the_flags_of_a_tier_become_one_option() {
    let translated = |line: &str| translate(&Vec::from_iter(line.split(' ').map(String::from)));
    assert_eq!(
        translated(
            "-Xcomp -Xmx8m -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,a/B*.* \
             -XX:CompileCommand=dontinline,a.B::c -XX:CompileCommand=compileonly,D.e"
        ),
        [
            "-Xmx8m",
            "-Xjit:count=0,disableAsyncCompilation,dontInline={a/B.c(*},limit={a/B*.*|D.e(*}"
        ]
    );
    assert_eq!(translated("-Xint -XX:CompileCommand=exclude,A.*"), ["-Xint"]);
}
