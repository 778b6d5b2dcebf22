//! Recognises key stores, private keys and other files that are secret as a whole.

use super::names::mentions_secret;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// How much of a file is read to tell.
const OPENING: u64 = 64 << 10;
/// JKS, JCEKS, the DER of PKCS #12 and of bare keys, and Kerberos' key tables and ticket caches.
const MAGIC: [&[u8]; 8] = [
    b"\xfe\xed\xfe\xed",
    b"\xce\xce\xce\xce",
    b"\x30\x80",
    b"\x30\x81",
    b"\x30\x82",
    b"\x30\x83",
    b"\x05\x02",
    b"\x05\x04",
];
const EXTENSIONS: [&str; 16] = [
    "bcfks",
    "bks",
    "env",
    "gpg",
    "htpasswd",
    "jceks",
    "jks",
    "kdbx",
    "keystore",
    "keytab",
    "netrc",
    "p12",
    "pem",
    "pfx",
    "ppk",
    "truststore",
];
const CODE: [&str; 5] = ["class", "dylib", "jar", "java", "so"];

/// Whether a file of keys is what its extension or its content says that it is.
pub(super) fn holds_keys(path: &Path) -> bool {
    let mut opening = Vec::new();
    // A file that cannot be read cannot be copied either.
    let _ = File::open(path).and_then(|file| file.take(OPENING).read_to_end(&mut opening));
    let has_extension = |all: &[&str]| all.contains(&extension(path).as_str());
    !has_extension(&CODE)
        && (has_extension(&EXTENSIONS)
            || MAGIC.iter().any(|magic| opening.starts_with(magic))
            || memchr::memmem::find(&opening, b"PRIVATE KEY").is_some())
}

/// Also goes by the file's name, and by that of the setting whose value it is.
pub fn is_credential(setting: &str, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_named_so = [setting, &name].into_iter().any(|name| {
        let name_in_lower_case = name.to_lowercase();
        mentions_secret(name)
            || ["keystore", "truststore", "keyfile"]
                .iter()
                .any(|it| name_in_lower_case.contains(it))
    });
    holds_keys(path) || is_named_so && !CODE.contains(&extension(path).as_str())
}

/// That of `.netrc` is its whole name.
fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.rsplit_once('.').map(|(_, extension)| extension.to_owned()).unwrap_or_default()
}
