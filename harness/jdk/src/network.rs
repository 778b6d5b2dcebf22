//! Recognises a download that failed for want of a network.

/// What curl, Python and Java say then, in lower case.
const SIGNS: [&str; 16] = [
    "could not resolve",
    "couldn't resolve",
    "unknown host",
    "unknownhostexception",
    "name resolution",
    "name or service not known",
    "nodename nor servname",
    "could not connect",
    "couldn't connect",
    "failed to connect",
    "connection failed",
    "connection refused",
    "connection reset",
    "network is unreachable",
    "no route to host",
    "timed out",
];
/// Maven says this of an artifact that the server does not have, too.
const NO_SIGN: [&str; 2] = ["could not resolve dependencies", "could not resolve artifact"];

/// If a package manager's output blames the network, a message that says so in its words.
pub fn fault(output: &str) -> Option<String> {
    // A line may be part of JSON, and Maven chains all causes in one.
    let lines = output.lines().flat_map(|line| line.split("\\n"));
    let is_sign = |part: &&str| {
        let part = part.to_lowercase();
        let has = |signs: &[&str]| signs.iter().any(|sign| part.contains(sign));
        has(&SIGNS) && !has(&NO_SIGN)
    };
    let words = lines.flat_map(|line| line.split(": ")).find(is_sign)?;
    let words = words.split(" -> [Help").next()?.trim_matches([' ', '"', ',']);
    Some(format!("the network is unreachable ({words}); check the connection, proxy and mirror"))
}

#[test]
fn only_a_fault_of_the_network_is_called_one() {
    for (output, words) in [
        (
            r#""message": "Errors:\n    Download error (6) Could not resolve hostname [https://x]\n  More""#,
            "(Download error (6) Could not resolve hostname [https://x])",
        ),
        ("CondaHTTPError: HTTP 000 CONNECTION FAILED for url <x>", "(HTTP 000 CONNECTION FAILED"),
        (
            "[ERROR] P could not be resolved: Unknown host x: Try again -> [Help 1]",
            "(Unknown host x)",
        ),
    ] {
        assert!(fault(output).unwrap().contains(words), "{output}");
    }
    assert_eq!(fault("[ERROR] Could not resolve artifact a: Could not find artifact a"), None);
}
