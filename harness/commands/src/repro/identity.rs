//! Takes the user and the machine out of what a JVM wrote.

use nix::unistd::{User, gethostname, getuid};

/// Opens the part of a crash report that lists the environment, up to an empty line.
const ENVIRONMENT: &str = "\nEnvironment Variables:\n";

#[derive(Default)]
pub struct Identity {
    logins: Vec<String>,
    /// The longer name first.
    hosts: Vec<String>,
}

impl Identity {
    pub fn of_this_machine() -> Self {
        let account = User::from_uid(getuid()).ok().flatten().map(|user| user.name);
        let variables = ["USER", "LOGNAME"].into_iter().filter_map(|name| std::env::var(name).ok());
        let host = gethostname().unwrap_or_default().to_string_lossy().into_owned();
        let short = host.split('.').next().unwrap_or_default().to_owned();
        let is_telling = |name: &String| !["", "localhost"].contains(&name.as_str());
        Self {
            logins: account.into_iter().chain(variables).filter(is_telling).collect(),
            hosts: [host, short].into_iter().filter(is_telling).collect(),
        }
    }

    pub fn removed_from(&self, text: &str) -> String {
        let mut text = match text.split_once(ENVIRONMENT) {
            Some((before, rest)) => {
                format!("{before}{}", rest.find("\n\n").map_or("", |end| &rest[end + 1..]))
            }
            None => text.to_owned(),
        };
        for host in &self.hosts {
            text = replace_word(&text, host, "$HOSTNAME", |before, _| !before.ends_with('_'));
        }
        // A login such as `root` is also a word of the JVM's own, so its place has to tell.
        let is_login = |before: &str, after: &str| {
            let openings = ["hsperfdata_", "/", "~", "=", "= ", ": ", "user ", "-", "'", "\""];
            after.starts_with('@') || openings.iter().any(|opening| before.ends_with(opening))
        };
        for login in &self.logins {
            text = replace_word(&text, login, "$USER", is_login);
        }
        text
    }
}

/// `fits` gets the text before and after a match.
fn replace_word(text: &str, word: &str, with: &str, fits: fn(&str, &str) -> bool) -> String {
    let (mut replaced, mut done) = (String::new(), 0);
    for (start, _) in text.match_indices(word) {
        let (before, after) = (&text[..start], &text[start + word.len()..]);
        let is_whole = !before.ends_with(char::is_alphanumeric)
            && !after.starts_with(|c: char| c.is_alphanumeric() || c == '_');
        if is_whole && fits(before, after) {
            replaced = replaced + &text[done..start] + with;
            done = start + word.len();
        }
    }
    replaced + &text[done..]
}

#[test]
fn a_crash_report_keeps_its_own_words() {
    let identity = Identity {
        logins: vec!["root".into()],
        hosts: vec!["box.example.com".into(), "box".into()],
    };
    let report = "G1 root region, scan_root\nHost: box.example.com, root@box unbox\n\
                  /tmp/hsperfdata_root/7\n\nEnvironment Variables:\nTZ=UTC\nA=b\n\nSignal Handlers:";
    let expected = "G1 root region, scan_root\nHost: $HOSTNAME, $USER@$HOSTNAME unbox\n\
                    /tmp/hsperfdata_$USER/7\n\nSignal Handlers:";
    assert_eq!(identity.removed_from(report), expected);
}
