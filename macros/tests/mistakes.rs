#[test]
fn each_mistake_is_reported_at_its_span() {
    trybuild::TestCases::new().compile_fail("tests/mistakes/*.rs");
}
