//! Tests which parts of options and output are masked.

use super::*;

fn of(option: &str) -> Secrets {
    Secrets::of(&[option.to_owned()])
}

/// Each option with its secret between `<` and `>`.
const WITH_A_SECRET: [&str; 22] = [
    "-Ddb.password=<hunter2>",
    "-Dpassword=<x>",
    "-DDB_PASSWD=<a,b=c;d>",
    "-Djavax.net.ssl.keyStorePassword=<changeit>",
    "-Dapi.key=<12345>",
    "-DapiKey=<é€ü>",
    "-Dgithub.token=<ghp_0123456789>",
    "-Daws.secretAccessKey=<a/b+c==>",
    "-Dstorepass=<abc>",
    "-Dsecret.key.base=<abc>",
    "-Dotel.exporter.otlp.headers=<x-team=0123456789>",
    "-Dslack.webhook.url=<https://host/T0/B0/x>",
    "-javaagent:/a/b.jar=user=jo,password=<a,b>,port=1",
    "-agentpath:/a/b.so=token=<abc>",
    "-agentlib:b=license_key=<abc>;mode=1",
    "-Durl=jdbc:postgresql://jo:<p@ss:w>@host:5432/db",
    "-Durl=amqp://jo:<a/b>@host/queue",
    "-Durl=redis://:<abc>@host",
    "-Durl=https://<0123abcd>@host/1",
    "-Durl=jdbc:mysql://host/db?user=jo&password=<abc>&ssl=true",
    "-Durl=https://host/a?sig=<abc>",
    "-Durl=jdbc:oracle:thin:jo/<tiger>@host:1521:db",
];

#[test]
fn a_secret_goes_and_the_rest_of_its_option_stays() {
    for marked in WITH_A_SECRET {
        let parts = Vec::from_iter(marked.split(['<', '>']));
        let (option, masked) = (parts.concat(), [parts[0], MASK, parts[2]].concat());
        // The default stands for a file whose options are not at hand.
        for secrets in [of(&option), Secrets::default()] {
            let line = secrets.mask(&format!("jvm_args: -Xint {option} -Xss1m"));
            assert_eq!(line, format!("jvm_args: -Xint {masked} -Xss1m"));
            assert_eq!(secrets.mask(&line), line);
        }
    }
}

#[test]
fn what_is_no_secret_stays() {
    for text in [
        "-Dx=https://host:4318/v1/traces?a=b@c",
        "-Djavax.net.ssl.keyStore=/etc/a.p12",
        "-Djavax.net.ssl.keyStoreType=PKCS12",
        "-Djdk.tls.ephemeralDHKeySize=2048",
        "-Dcom.sun.management.jmxremote.password.file=/etc/a",
        "-Dauth=false",
        "-Dcache.bypass=all",
        "-Dauthor=jo",
        "-javaagent:/opt/token.jar=verbose",
        "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:0",
        "-Dx=http://auth:8080/a",
    ] {
        assert_eq!(of(text).mask(text), text);
    }
    let observed = "key=5 pass=3 signature = (I)V";
    assert_eq!(Secrets::default().mask(observed), observed);
}

#[test]
fn a_known_value_is_found_in_each_spelling_and_without_its_name() {
    let value = r#"it's a "b" \c"#;
    let option = format!("-Dpassword={value}");
    let secrets = of(&option);
    assert_eq!(secrets.mask(&shell_words::quote(&option)), "'-Dpassword=***'");
    assert_eq!(secrets.mask(&format!("got {value:?} and {value}")), r#"got "***" and ***"#);
    let header = of("-XX:OnError=curl -H 'Authorization: Bearer a1b2c3d4e5' host");
    assert_eq!(header.mask("a1b2c3d4e5 is refused"), "*** is refused");
    let program = Secrets::of(&["--password", "hunter2"].map(str::to_owned));
    assert_eq!(program.mask("App --password hunter2"), "App --password ***");
    assert_eq!(Secrets::default().mask("  db.password = a b\nnext"), "  db.password = ***\nnext");
}

#[test]
fn a_password_that_is_a_common_word_spares_paths_and_names() {
    let masked = of("-Dpassword=root").mask("/root/jdk gc::root roots a.root as root.");
    assert_eq!(masked, "/root/jdk gc::root roots a.root as ***.");
}

#[test]
fn a_file_that_is_no_text_keeps_its_layout() {
    let masked = of("-Dtoken=a1b2c3d4").mask_bytes(b"\0\xff\x08a1b2c3d4\x01");
    assert_eq!(masked, b"\0\xff\x08********\x01");
}

#[test]
fn a_file_of_settings_that_an_option_names_gives_up_its_secrets() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (setting, marked) in [
        ("config", "\u{feff}port = 1\r\ndb.password = |a b|\r\n"),
        ("config", "key: name\nauth:\n  token: '|abc|'\n"),
        ("config", r#"{"credentials": {"#),
        ("config", r#"{"user": "jo", "apiKey": "|abc|", "port": 1}"#),
        ("config", "<db><password>|abc|</password><user>jo</user></db>"),
        ("token.file", "|a1b2c3|\n"),
    ] {
        let parts = Vec::from_iter(marked.split('|'));
        std::fs::write(&file, parts.concat()).unwrap();
        let secrets = of(&format!("-D{setting}={}", file.path().display()));
        let rest = Vec::from_iter(parts.iter().copied().step_by(2));
        assert_eq!(secrets.mask(&parts.concat()), rest.join(MASK));
    }
}

#[test]
fn credentials_are_told_by_their_content_their_name_or_their_setting() {
    let folder = tempfile::tempdir().unwrap();
    for (setting, name, content, expected) in [
        ("config", "a.bin", &b"\xfe\xed\xfe\xed\0"[..], true),
        ("config", "a.bin", b"\x30\x82\x0a\x01", true),
        ("config", "id", b"-----BEGIN OPENSSH PRIVATE KEY-----", true),
        ("config", "a.P12", b"", true),
        ("config", ".netrc", b"", true),
        ("config", "jmxremote.password", b"", true),
        ("javax.net.ssl.trustStore", "a", b"", true),
        ("config", "a.yaml", b"port: 1", false),
        ("", "token-agent.jar", b"PK", false),
    ] {
        let path = folder.path().join(name);
        std::fs::write(&path, content).unwrap();
        assert_eq!(is_credential(setting, &path), expected, "{setting}={name}");
    }
}

#[test]
fn search_paths_are_left_to_the_shell() {
    let mask = |text| Secrets::default().mask(text);
    assert_eq!(
        mask(r"(cd a && env -i PATH='/jo'\''s bin' LC_ALL=C java)"),
        r#"(cd a && env -i PATH="$PATH" LC_ALL=C java)"#
    );
    assert_eq!(mask("Variables:\nPATH=/jo/a b\nLC_ALL=C"), "Variables:\nPATH=...\nLC_ALL=C");
}

proptest::proptest! {
    #![proptest_config(crate::seeded_proptest())]

    #[test]
    fn no_value_of_a_property_survives(value in "Zq7[ -~é€]{0,12}", noise in "(é|=| |'|:|/|@|\n|a.key|://)*") {
        let option = format!("-Ddb.password={value}");
        let quoted = shell_words::quote(&option);
        let masked = Secrets::of(&[noise.clone(), option.clone()]).mask(&format!("{noise} {option} {quoted}"));
        assert!(!masked.contains("Zq7"), "{masked}");
    }
}
