//! The kinds of input that `scan` reads.

use super::*;
use std::fs;

/// A jar of one entry whose sizes are in a zip64 field, as those of a huge one would be.
fn with_zip64_sizes(name: &str, content: &[u8]) -> Vec<u8> {
    let size = (content.len() as u64).to_le_bytes();
    let field = [&[1, 0, 16, 0], &size[..], &size].concat();
    let mut bytes = stored(&[(name, content)]);
    let (header, end) = (position_of(&bytes, b"PK\x01\x02"), position_of(&bytes, b"PK\x05\x06"));
    // Both sizes and the length of the extra fields, and then the size of the directory.
    bytes[header + 20..][..8].fill(0xff);
    bytes[header + 30] += field.len() as u8;
    bytes[end + 12] += field.len() as u8;
    bytes.splice(end..end, field);
    bytes
}

#[test]
fn each_kind_of_input_is_counted_whole() {
    let plain = jar(&[("other/Tiny.class", tiny()), ("__MACOSX/other/._Tiny.class", b"metadata")]);
    let script = b"#!/bin/sh\nexec java -jar \"$0\"\n";
    let boot =
        stored(&[("BOOT-INF/classes/other/Tiny.class", tiny()), ("BOOT-INF/lib/a.jar", &plain)]);
    let war = jar(&[("WEB-INF/classes/other/Tiny.class", tiny()), ("WEB-INF/lib/A.JAR", &plain)]);
    let version = |major: u16| [&tiny()[..6], &major.to_be_bytes(), &tiny()[8..]].concat();
    for (name, bytes, count) in [
        ("a b:c é.jar", plain.clone(), 1),
        ("boot.jar", boot.clone(), 2),
        ("executable", [script, &boot[..]].concat(), 2),
        ("a.war", war.clone(), 2),
        ("a.ear", jar(&[("a.war", &war), ("b.jar", &boot)]), 4),
        ("a.jmod", [b"JM\x01\x00", &jar(&[("classes/other/Tiny.class", tiny())])[..]].concat(), 1),
        ("large-entry.jar", with_zip64_sizes("Tiny.class", tiny()), 1),
        ("Old.class", version(45), 1),
        ("Future.class", version(999), 1),
        (
            "agent.jar",
            jar(&[
                ("inst/A.classdata", tiny()),
                ("B.SCL.lombok", tiny()),
                ("C.raw", tiny()),
                ("a.dylib", b"\xca\xfe\xba\xbe\0\0\0\x02"),
            ]),
            3,
        ),
        ("renamed.bin", tiny().to_vec(), 1),
    ] {
        let ran = allocations(name, &bytes).expect(0, &[]);
        assert_eq!((ran.stdout, ran.stderr), (objects(count), String::new()), "{name}");
    }
}

#[test]
fn zip64_is_counted_whole_with_or_without_a_script() {
    let names: Vec<String> = (0..66_000)
        .map(|index| format!("{index}.{}", if index % 1000 == 999 { "class" } else { "txt" }))
        .collect();
    let many = stored(
        &names
            .iter()
            .map(|name| (name.as_str(), if name.ends_with("txt") { &[] } else { tiny() }))
            .collect::<Vec<_>>(),
    );
    assert_eq!(allocations("many.jar", &many).expect(0, &[]).stdout, objects(66));
    assert_eq!(
        allocations("many", &[b"#!/bin/sh\n", &many[..]].concat()).expect(0, &[]).stdout,
        objects(66)
    );
}

#[test]
fn folders_and_several_inputs_add_up() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("classes/odd.class/lib")).unwrap();
    fs::write(sandbox.path("classes/odd.class/Tiny.class"), tiny()).unwrap();
    fs::write(sandbox.path("classes/odd.class/lib/a.jar"), jar(&[("Tiny.class", tiny())])).unwrap();
    fs::write(sandbox.path("classes/notes.txt"), "").unwrap();
    fs::write(sandbox.path("classes/Hidden.bin"), tiny()).unwrap();
    let android = jar(&[("classes.jar", &jar(&[("Tiny.class", tiny())]))]);
    fs::write(sandbox.path("classes/a.aar"), android).unwrap();
    let ran =
        sandbox.run(&["scan", "--mode=allocationCount", "classes", "classes/odd.class/Tiny.class"]);
    assert_eq!(ran.expect(0, &[]).stdout, objects(5));
}

#[test]
fn an_input_without_a_class_gets_a_note() {
    allocations("a.jar", &jar(&[("notes.txt", b"text")])).expect(0, &["a.jar: it holds no class"]);
}

#[test]
fn overlong_utf_8_is_taken_where_a_jvm_takes_it() {
    let at = position_of(tiny(), b"\x10java/lang/Object");
    let overlong = |major: u8| {
        let name = b"\x12java/lang/\xe0\x81\x8fbject";
        [&tiny()[..7], &[major], &tiny()[8..at], name, &tiny()[at + 17..]].concat()
    };
    assert_eq!(allocations("Old.class", &overlong(47)).expect(0, &[]).stdout, objects(1));
    allocations("New.class", &overlong(48)).expect(1, &["damaged class"]);
}

#[test]
fn a_release_takes_the_newest_version_that_it_can_load() {
    let [nine, eleven] = ["Ninth_", "Eleven"].map(|name| replaced(tiny(), "Object", name));
    let with_manifest = |manifest: &str| {
        jar(&[
            ("META-INF/versions/11/Tiny.class", &eleven),
            ("Tiny.class", tiny()),
            ("META-INF/versions/9/Tiny.class", &nine),
            ("META-INF/MANIFEST.MF", manifest.as_bytes()),
        ])
    };
    let multi = with_manifest("Manifest-Version: 1.0\r\nMulti-Release: true\r\n\r\n");
    assert_eq!(
        allocations("a.jar", &multi).expect(0, &["note: a.jar: left out 2", "--release"]).stdout,
        objects(1)
    );
    for (release, name) in [(8, "Object"), (10, "Ninth_"), (11, "Eleven"), (25, "Eleven")] {
        let ran = scan("a.jar", &multi, &format!("--mode=allocationCount --release={release}"));
        assert_eq!((ran.stdout, ran.stderr), (objects(1).replace("Object", name), String::new()));
    }
    let undeclared = scan(
        "a.jar",
        &with_manifest("Manifest-Version: 1.0\n"),
        "--mode=allocationCount --release=11",
    );
    assert_eq!(undeclared.expect(0, &["lacks `Multi-Release: true`"]).stdout, objects(1));
}
