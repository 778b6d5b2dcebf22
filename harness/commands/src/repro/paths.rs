//! Takes this machine's paths out of what a reproducer holds.

use super::identity::Identity;
use jvm_conform_jdk::{Cache, Jdk};
use std::cmp::Reverse;
use std::path::Path;

/// Stand for the reproducer's folder and the JDK's home until a text or a script is written.
pub const HERE: char = '\u{e000}';
pub const JDK: char = '\u{e001}';

/// Each path, and what takes its place.
#[derive(Default)]
pub struct Places(Vec<(String, String)>, Identity);

impl Places {
    pub fn of_this_machine(jdk: &Jdk, cache: &Cache) -> Self {
        let mut places = Self(Vec::new(), Identity::of_this_machine());
        places.add(&jdk.home, JDK.to_string());
        places.add(cache.root(), "$CACHE".to_owned());
        let others = [(dirs::home_dir(), "$HOME"), (std::env::current_dir().ok(), "$PWD")];
        for (path, name) in others {
            path.inspect(|path| places.add(path, name.to_owned()));
        }
        places
    }

    /// A JVM names its files by their real paths too.
    pub fn add(&mut self, path: &Path, replacement: String) {
        let spellings = [Some(path.to_owned()), path.canonicalize().ok()].into_iter().flatten();
        for path in spellings.filter(|path| path.parent().is_some()) {
            self.0.push((path.display().to_string(), replacement.clone()));
        }
        self.0.sort_by_key(|(path, _)| Reverse(path.len()));
    }

    pub fn marked(&self, text: &str) -> String {
        let mut marked = String::new();
        let (mut rest, is_in_name) = (text, |c: char| c.is_alphanumeric() || "_-".contains(c));
        while let Some(next) = rest.chars().next() {
            let starts_a_path = !marked.ends_with(is_in_name);
            let place = self.0.iter().filter(|_| starts_a_path).find_map(|(path, replacement)| {
                let after =
                    rest.strip_prefix(path).filter(|after| !after.starts_with(is_in_name))?;
                Some((replacement.as_str(), after))
            });
            let (part, after) = place.unwrap_or(rest.split_at(next.len_utf8()));
            marked += part;
            rest = after;
        }
        marked
    }

    /// For people to read, and without the user's and the machine's names.
    pub fn scrubbed(&self, text: &str) -> String {
        self.1.removed_from(&self.marked(text)).replace(HERE, "$HERE").replace(JDK, "$JAVA_HOME")
    }

    pub fn occur_in(&self, bytes: &[u8]) -> bool {
        let text = String::from_utf8_lossy(bytes);
        self.scrubbed(&text) != text
    }
}

/// A marked text as one word of a script that has set the two variables.
pub fn shell_word(marked: &str) -> String {
    let part = |part: &str| {
        let literal = part.trim_end_matches([HERE, JDK]);
        let variable =
            part[literal.len()..].replace(HERE, "\"$HERE\"").replace(JDK, "\"$JAVA_HOME\"");
        if literal.is_empty() {
            variable
        } else {
            shell_words::quote(literal).into_owned() + &variable
        }
    };
    if marked.is_empty() {
        "''".to_owned()
    } else {
        marked.split_inclusive([HERE, JDK]).map(part).collect()
    }
}

/// Blanks the folders in which a binary was built. It has them only for the places of panics.
pub fn blank_build_folders(binary: &mut [u8]) {
    for folder in env!("BUILD_FOLDERS").split('\u{1f}').filter(|folder| !folder.is_empty()) {
        for start in Vec::from_iter(memchr::memmem::find_iter(binary, folder)) {
            binary[start..start + folder.len() - 1].fill(b'_');
        }
    }
}

#[test]
fn only_whole_paths_are_replaced_and_a_word_keeps_its_quotes() {
    let mut places = Places::default();
    places.add("/no/jo".as_ref(), "$HOME".to_owned());
    places.add("/no/jo/a b".as_ref(), format!("{HERE}/files"));
    assert_eq!(
        places.scrubbed("/no/jo/x /no/joe /x/no/jo:/no/jo/a b"),
        "$HOME/x /no/joe /x/no/jo:$HERE/files"
    );
    assert_eq!(
        shell_word(&places.marked("-Da=$x:/no/jo/a b/it's")),
        r#"'-Da=$x:'"$HERE"'/files/it'\''s'"#
    );
}
