//! Tests how requirements are parsed and evaluated.

use jvm_conform_requires::{Facts, Requirement, Version};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

struct G1Only(Version);

impl Facts for G1Only {
    fn version(&self) -> &Version {
        &self.0
    }

    fn lacks(&self, capability: &str) -> Option<String> {
        (capability != "gc.g1").then(|| "absent".to_owned())
    }
}

fn unmet(text: &str) -> Option<String> {
    text.parse::<Requirement>().unwrap().unmet(&G1Only("17.0.18".parse().unwrap()))
}

fn error(text: &str) -> String {
    text.parse::<Requirement>().unwrap_err().to_string()
}

#[test]
fn a_bound_is_as_precise_as_it_is_written() {
    for holds in ["jdk == 17", "jdk <= 17", "jdk > 17.0.3", "jdk < 21", "jdk != 17.0.1"] {
        assert_eq!(unmet(holds), None, "{holds}");
    }
    for fails in ["jdk > 17", "jdk < 17.0.18", "jdk >= 17.0.18.1", "jdk != 17"] {
        assert_eq!(unmet(fails).as_deref(), Some(fails));
    }
}

#[test]
fn not_binds_tighter_than_and_which_binds_tighter_than_or() {
    assert_eq!(unmet("gc.g1 | gc.z & rtm"), None);
    assert_eq!(unmet("(gc.g1 | gc.z) & rtm").as_deref(), Some("rtm: absent"));
    assert_eq!(unmet("!gc.g1 | gc.g1"), None);
    assert_eq!(unmet("!(gc.z | gc.g1)").as_deref(), Some("!(gc.z | gc.g1)"));
    assert_eq!(unmet("gc.z | jdk >= 21").as_deref(), Some("gc.z: absent, or jdk >= 21"));
}

#[test]
fn version_properties_of_all_eras_are_read() {
    for (property, version) in [
        ("1.8.0_472", "8.0.472"),
        ("17.0.18-internal", "17.0.18"),
        ("26-ea", "26"),
        ("21+35", "21"),
    ] {
        assert_eq!(Version::from_property(property).unwrap().to_string(), version);
    }
    assert_eq!(Version::from_property("unknown"), None);
}

#[test]
fn mistakes_are_named() {
    assert_eq!(error("gc.g2"), "unknown capability `gc.g2`; did you mean `gc.g1`?");
    assert_eq!(error("g1"), "unknown capability `g1`; did you mean `gc.g1`?");
    assert_eq!(error("flags.A"), "unknown capability `flags.A`; did you mean `flag.A`?");
    assert_eq!(error("rtm && gc.z"), "expected a capability at `& gc.z`");
    assert_eq!(error("(rtm"), "expected `)` at the end");
    assert_eq!(error("jdk >= 1.8"), "`1.8` is not a version such as `8` or `17.0.3`");
    assert_eq!(error(&"(".repeat(100_000)), "nested more than 32 deep");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Default::default()
    })]

    #[test]
    fn what_parses_prints_as_itself(text in r"([!(]{0,2}(rtm|gc\.z|jdk ?[<>=]=? ?17|é)\)?[&|]?){1,4}") {
        if let Ok(parsed) = text.parse::<Requirement>() {
            prop_assert_eq!(parsed.to_string().parse(), Ok(parsed));
        }
    }
}
