//! How `scan` treats damaged input and wrong usage.

use super::*;
use jvm_conform_classfile::modes::*;
use jvm_conform_classfile::{Damage, Listener, Scan, Tally};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

#[test]
fn damage_is_named_and_the_rest_is_counted() {
    let inner = jar(&[("Cut.class", &awkward()[..awkward().len() - 1]), ("Tiny.class", tiny())]);
    let mut outer = stored(&[
        ("Altered.class", awkward()),
        ("lib/a.jar", &inner),
        ("lib/b.jar", b"text"),
        ("Empty.class", b""),
    ]);
    let altered = position_of(&outer, b"dense");
    outer[altered..][..5].copy_from_slice(b"dunce");
    let places = [
        "x.jar!/Altered.class: damaged entry",
        "x.jar!/lib/a.jar!/Cut.class: damaged class",
        "x.jar!/lib/b.jar: neither",
        "x.jar!/Empty.class",
    ];
    assert_eq!(allocations("x.jar", &outer).expect(1, &places).stdout, objects(1));
}

#[test]
fn a_cut_jar_is_not_taken_for_the_jar_inside_it() {
    let outer = stored(&[("lib/a.jar", &jar(&[("Tiny.class", tiny())])), ("Tiny.class", tiny())]);
    allocations("cut.jar", &outer[..outer.len() - 30]).expect(1, &["cut.jar: damaged archive"]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let nest = |depth| {
        (0..depth).fold(jar(&[("Tiny.class", tiny())]), |inner, _| jar(&[("a.jar", &inner)]))
    };
    assert_eq!(allocations("a.jar", &nest(4)).expect(0, &[]).stdout, objects(1));
    allocations("a.jar", &nest(5)).expect(1, &["deeper than the limit of 4"]);
    let claiming = |name, size: u32| {
        let mut bytes = jar(&[(name, &[0; 100_000]), ("Tiny.class", tiny())]);
        let header = position_of(&bytes, b"PK\x01\x02");
        bytes[header + 24..][..4].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    for (name, size, cause) in [
        ("Huge.class", 2 << 30, "the limit is 32 MiB"),
        ("huge.jar", 2 << 30, "pass the limit of 20 times"),
        ("Lying.class", 10, "Lying.class: damaged entry"),
        ("lying.jar", 10, "lying.jar: "),
    ] {
        assert_eq!(
            allocations("a.jar", &claiming(name, size)).expect(1, &[cause]).stdout,
            objects(1)
        );
    }
}

#[test]
fn bad_usage_exits_2_and_prints_no_rows() {
    for (arguments, cause) in [
        ("--mode=allocationCount absent.jar", "cannot read absent.jar"),
        ("--mode=allocationCount --limit=x", "--limit"),
        ("--mode=allocationCount --limit=-1", "--limit"),
        ("--mode=allocationCount --length=2", "takes no --length"),
        ("--mode=allocationCount --frobnicate", "--frobnicate"),
        ("--mode=allocations", "allocationCount"),
        ("--mode=maxMethodSize", "needs --limit"),
        ("--mode=sequenceCount --length=0", "needs --length"),
        ("--mode=sequenceCount --length=65", "limit of 64"),
        ("--mode=sequenceSearch --sequence=new,dupe", "`dupe` is no instruction"),
    ] {
        assert_eq!(scan("A.class", tiny(), arguments).expect(2, &[cause]).stdout, "");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let (sandbox, (reader, writer)) = (Sandbox::new(), std::io::pipe().unwrap());
    drop(reader);
    std::fs::write(sandbox.path("A.class"), tiny()).unwrap();
    assert_eq!(
        ran(sandbox.command(&["scan", "--mode=instructionCount", "A.class"]).stdout(writer))
            .expect(0, &[])
            .stderr,
        ""
    );
}

/// Whether the class counted. If it did not, it must have left no row.
fn counts(mode: &impl Mode, class: &[u8]) -> bool {
    let mut tally = Tally::new(mode);
    let counted = tally.add(class).is_ok();
    assert!(counted || tally.into_table().rows.is_empty());
    counted
}

#[test]
fn no_truncated_class_counts() {
    assert!(
        (0..awkward().len())
            .all(|length| !counts(&InstructionCount { limit: 0 }, &awkward()[..length]))
    );
}

fn altered(bytes: &[u8], changes: &[(Index, u8)]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    changes.iter().for_each(|(index, value)| *index.get_mut(&mut bytes) = *value);
    bytes
}

struct Deaf;

impl Listener for Deaf {
    fn class(&self, _: &str) {}
    fn note(&self, _: &str, _: &str) {}
    fn damage(&self, _: &str, _: &Damage) {}
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Default::default() })]

    #[test]
    fn no_altered_class_panics(changes in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let class = altered(awkward(), &changes);
        counts(&AllocationCount { limit: 0 }, &class);
        counts(&InvokeCount { limit: 0 }, &class);
        counts(&MaxMethodSize { limit: 1 }, &class);
        counts(&SequenceCount { length: 3 }, &class);
    }

    #[test]
    fn no_altered_archive_panics_or_counts_something_else(changes in prop::collection::vec(any::<(Index, u8)>(), 1..3)) {
        static NESTED: LazyLock<Vec<u8>> = LazyLock::new(|| stored(&[("a.jar", &jar(&[("Tiny.class", tiny())]))]));
        let (file, mut scan) = (tempfile::NamedTempFile::new().unwrap(), Scan::default());
        std::fs::write(&file, altered(&NESTED, &changes)).unwrap();
        scan.inputs.push(file.path().to_owned());
        let rows = scan.run(&AllocationCount { limit: 0 }, &Deaf).rows;
        let right = [Cell::Text("new".into()), Cell::Text("java.lang.Object".into()), Cell::Number(1)];
        prop_assert!(rows.is_empty() || rows == [right]);
    }
}
