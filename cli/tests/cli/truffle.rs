//! How Truffle's jars reach the cache, with a script in place of Maven, and what follows if
//! Truffle refuses a JVM.

use crate::support::*;

const TRUFFLE_CASE: &str = "instrumentation::truffle::";

#[test]
fn no_maven_or_no_network_is_a_skip_and_a_wrong_jar_an_error() {
    let sandbox = Sandbox::new();
    let run = || {
        let mut command = sandbox.command(&["run", TRUFFLE_CASE]);
        ran(command.env("PATH", sandbox.path("bin")).env("JVM_CONFORM_CACHE", "cache"))
    };
    if real_release() < 17 {
        run().expect(2, &["needs truffle: ", "needs jdk >= 17"]);
        return;
    }
    run().expect(2, &["needs truffle: ", "no mvn on PATH"]);
    write_script(&sandbox.path("bin/mvn"), "echo '[ERROR] the mirror is down'; exit 1");
    run().expect(2, &["needs truffle: Maven could not fetch its jars: [ERROR] the mirror is down"]);
    let offline = r#"case "$*" in *' dependency:copy') echo '[ERROR] No plugin found for prefix';;
        *) echo '[ERROR] Could not transfer artifact: Unknown host repo -> [Help 1]';; esac; exit 1"#;
    write_script(&sandbox.path("bin/mvn"), offline);
    run().expect(2, &["the network is unreachable (Unknown host repo)"]);
    let wrong_jars = r#"while IFS='<>' read -r _ tag _ _ _ _ _ _ name _ _ _ version _; do
        if [ "$tag" = artifactItem ]; then echo wrong > "$name-$version.jar"; fi; done < pom.xml"#;
    write_script(&sandbox.path("bin/mvn"), wrong_jars);
    run().expect(2, &["error ", "SHA-256", "check the mirror"]);
}

#[test]
fn truffles_refusal_to_compile_is_a_skip_with_its_reason() {
    // The guest expects the compiler then, and this case has none on its class path.
    let run = ["run", "truffle::splicing::counter", "--vm-option=-Dtiny.compiles=true"];
    let said = Sandbox::new().run(&run).stdout;
    if said.contains("needs truffle: ") {
        return eprintln!("skipped: {said}");
    }
    let skip = said.lines().find(|line| line.starts_with("skip  ")).expect(&said);
    assert!(skip.contains("refuses this JVM: ") && !skip.ends_with("null"), "{skip}");
}
