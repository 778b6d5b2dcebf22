//! Checks the compiler's messages for wrong uses of `#[jvm_test]`.

#[test]
fn each_mistake_is_reported_at_its_span() {
    trybuild::TestCases::new().compile_fail("tests/mistakes/*.rs");
}
