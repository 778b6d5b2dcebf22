//! Tells by its name whether a value is a secret.

/// These say so wherever they stand in a word, and need no other word beside them.
const PLAIN: [&str; 8] = [
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "secret",
    "credential",
    "authorization",
    "webhook",
];
/// These say so at the end of a word, as in `apikey` and `storepass`.
const ENDINGS: [&str; 7] = ["key", "keys", "token", "tokens", "pass", "pwd", "cookie"];
const WORDS: [&str; 13] = [
    "auth",
    "bearer",
    "creds",
    "dsn",
    "headers",
    "jwt",
    "pat",
    "pin",
    "psk",
    "pw",
    "sas",
    "sig",
    "signature",
];
/// Ordinary words with one of those endings.
const HARMLESS: [&str; 5] = ["bypass", "compass", "hotkey", "monkey", "turkey"];
/// After such a word, these say that the value only describes the secret, as in `keyStoreType`.
const ATTRIBUTES: [&str; 24] = [
    "algorithm",
    "algorithms",
    "alias",
    "class",
    "count",
    "dir",
    "directory",
    "enabled",
    "endpoint",
    "factory",
    "file",
    "format",
    "length",
    "location",
    "name",
    "path",
    "provider",
    "size",
    "store",
    "timeout",
    "ttl",
    "type",
    "uri",
    "url",
];

/// The words of `db.password`, `DB_PASSWORD` or `dbPassword`, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in name.chars() {
        if c.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
        previous = c;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn is_plain(word: &str) -> bool {
    PLAIN.iter().any(|part| word.contains(part))
}

fn says_secret(word: &str) -> bool {
    is_plain(word)
        || WORDS.contains(&word)
        || ENDINGS.iter().any(|end| word.ends_with(end)) && !HARMLESS.contains(&word)
}

/// Whether the name is that of a secret or of anything about one, such as its file.
pub(super) fn mentions_secret(name: &str) -> bool {
    words(name).iter().any(|word| says_secret(word))
}

pub(super) fn is_secret(name: &str) -> bool {
    let words = words(name);
    // The address of a webhook is its secret.
    let is_attribute = |word: &String| ATTRIBUTES.contains(&word.as_str());
    words.iter().rposition(|word| says_secret(word)).is_some_and(|last| {
        words[last] == "webhook" || !words[last + 1..].last().is_some_and(is_attribute)
    })
}

/// Outside an option, a lone `key` or `pass` is most often no secret.
pub(super) fn is_secret_in_any_text(name: &str) -> bool {
    is_secret(name) && !matches!(name, "key" | "keys" | "pass" | "pin" | "sig" | "signature")
}
