//! What the JVM hides about a Java agent.

use super::*;

fn check_steadily(fault: &str) -> Ran {
    check(fault, &["--json=-", "--runs=1", "--", "-cp", ".", "Program", "steady"])
}

#[test]
fn each_fault_in_a_class_is_named() {
    for (fault, id, sign) in [
        ("invalid", "invalid-class Program$Unused", "do not verify: java.lang.VerifyError"),
        ("cuts", "invalid-class Program$NeverLoaded", "java.lang.ClassFormatError"),
        ("forgets", "retransformation Program$Unused", "retransformation drops"),
        ("renames", "retransformation Program$Unused", "retransformation is refused"),
        ("counts", "retransformation Program$Unused", "not idempotent"),
    ] {
        let found = ids(&check_steadily(fault).expect(1, &[sign]));
        assert_eq!(found, [id], "{fault}");
    }
}

#[test]
fn an_exception_that_the_jvm_swallows_is_shown_with_its_line() {
    let ran = check_steadily("throws")
        .expect(1, &["class Program: java.lang.IllegalStateException: cannot change"]);
    assert_eq!(
        ids(&ran),
        ["transformer-throws java.lang.IllegalStateException in Meddler.transform"]
    );
    let line =
        include_str!("Meddler.java").lines().position(|it| it.contains("cannot change")).unwrap()
            + 1;
    assert_eq!(findings(&ran)[0]["place"]["line"], line);
}

#[test]
fn a_transformer_that_loads_the_class_that_it_is_offered_is_named() {
    let found =
        ids(&check_steadily("circles").expect(1, &["is loaded again while it is transformed"]));
    assert!(
        found.contains(&"class-circularity java.lang.LinkageError in Meddler.load".to_owned()),
        "{found:?}"
    );
}

#[test]
fn a_class_loader_may_be_held_weakly_but_not_strongly() {
    assert_eq!(
        ids(&check_steadily("leaks").expect(1, &["20 of 20 class loaders"])),
        ["class-loader-leak"]
    );
    check_steadily("caches").expect(0, &[]);
}

#[test]
fn a_linkage_error_that_the_program_catches_is_named() {
    let ran = check("mislinks", &["--json=-", "--runs=1", "--", "-cp", ".", "Program", "guards"]);
    assert_eq!(
        ids(&ran.expect(1, &[])),
        ["linkage-error java.lang.NoSuchMethodError in Program.main"]
    );
}
