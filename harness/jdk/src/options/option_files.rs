//! Reads the files in which `java` takes options: `@FILE`, `-XX:VMOptionsFile` and `-XX:Flags`.

use crate::text::utf8;
use std::path::Path;

/// How each kind of file is named in an option.
pub(super) const PREFIXES: [&str; 3] =
    [Syntax::Launcher.prefix(), Syntax::VmOptions.prefix(), Syntax::Flags.prefix()];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Syntax {
    /// Has comments, and escapes inside quotes.
    Launcher,
    /// Has only quotes.
    VmOptions,
    /// Has comments, and flags without their `-XX:`.
    Flags,
}

/// The options, each file of options replaced by what it holds. A relative path starts at `folder`.
/// A file that cannot be read stays, so that `java` says what is wrong with it.
pub fn expanded(options: &[String], folder: &Path) -> Vec<String> {
    let mut options = options.to_vec();
    // Each kind may name the next.
    for syntax in [Syntax::Launcher, Syntax::VmOptions] {
        let expand = |option: String| syntax.read(&option, folder).unwrap_or_else(|| vec![option]);
        options = options.into_iter().flat_map(expand).collect();
    }
    // Only the last file of flags counts, and each other option overrides it.
    let names_flags = |option: &String| option.starts_with(Syntax::Flags.prefix());
    let last = options.iter().rfind(|option| names_flags(option));
    if let Some(flags) = last.and_then(|option| Syntax::Flags.read(option, folder)) {
        options.retain(|option| !names_flags(option));
        options.splice(0..0, flags.iter().map(|flag| format!("-XX:{flag}")));
    }
    options
}

impl Syntax {
    const fn prefix(self) -> &'static str {
        match self {
            Self::Launcher => "@",
            Self::VmOptions => "-XX:VMOptionsFile=",
            Self::Flags => "-XX:Flags=",
        }
    }

    fn read(self, option: &str, folder: &Path) -> Option<Vec<String>> {
        let path = folder.join(option.strip_prefix(self.prefix())?);
        let bytes = path.is_file().then(|| std::fs::read(path))?.ok()?;
        Some(self.words(utf8(&bytes).ok()?))
    }

    fn words(self, text: &str) -> Vec<String> {
        let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
        let (mut rest, is_line_end) = (text.chars().peekable(), |c| matches!(c, '\n' | '\r'));
        while let Some(next) = rest.next() {
            match (next, quote) {
                (_, Some(open)) if next == open => quote = None,
                ('\\', Some(_)) if self == Self::Launcher => match rest.next() {
                    Some('\n' | '\r') => while rest.next_if(char::is_ascii_whitespace).is_some() {},
                    escaped => word.get_or_insert_default().extend(escaped.map(unescaped)),
                },
                (_, Some(_)) if !is_line_end(next) || self == Self::VmOptions => {
                    word.get_or_insert_default().push(next);
                }
                ('"' | '\'', None) => {
                    quote = Some(next);
                    word.get_or_insert_default();
                }
                // The launcher drops a word that a comment interrupts.
                ('#', None) if self == Self::Launcher || self == Self::Flags && word.is_none() => {
                    word = None;
                    while rest.next_if(|c| !is_line_end(*c)).is_some() {}
                }
                _ if next.is_ascii_whitespace() => {
                    quote = None;
                    words.extend(word.take());
                }
                _ => word.get_or_insert_default().push(next),
            }
        }
        words.extend(word);
        words
    }
}

fn unescaped(letter: char) -> char {
    match letter {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'f' => '\u{c}',
        other => other,
    }
}

#[test]
fn each_kind_of_file_is_read_in_its_own_syntax() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        (
            "arguments",
            "\u{feff}-Da=\"x y\"z # -Xint\r\n-Db='one\\\r\n  two\\t' -Dc=a\\b -Dd=\"open\r\n\
             -XX:VMOptionsFile=options",
        ),
        ("options", "-De=#1 '-Df=a\\ b'\n-XX:Flags=flags"),
        ("flags", "# +UseZGC\n+UseSerialGC ErrorFile=a#b\n"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let options = ["-XX:Flags=overridden", "@arguments", "@absent"].map(str::to_owned);
    let flags = ["-XX:+UseSerialGC", "-XX:ErrorFile=a#b"];
    let arguments = ["-Da=x yz", "-Db=onetwo\t", "-Dc=a\\b", "-Dd=open"];
    let expected = [&flags[..], &arguments, &["-De=#1", "-Df=a\\ b", "@absent"]].concat();
    assert_eq!(expanded(&options, folder.path()), expected);
}
