//! Chooses among the versions of a class in a multi-release jar.

use foldhash::HashMap;

pub const VERSIONS: &str = "META-INF/versions/";
pub const MANIFEST: &str = "META-INF/MANIFEST.MF";
const FIRST_RELEASE: u32 = 9;

/// The versioned classes of one archive or folder.
#[derive(Default)]
pub struct Versions {
    /// For each class, the newest release that is wanted.
    chosen: HashMap<String, u32>,
    pub count: usize,
}

/// The class's plain name and its release. A war has its classes below a folder of their own.
fn split(name: &str) -> Option<(String, u32)> {
    let (root, rest) = name.split_once(VERSIONS)?;
    let (release, class) = rest.split_once('/')?;
    Some((format!("{root}{class}"), release.parse().ok()?))
}

impl Versions {
    /// Looks at a class, for a scan that wants `release`.
    pub fn add(&mut self, name: &str, release: Option<u32>) {
        let Some((plain, own)) = split(name) else { return };
        self.count += 1;
        if own >= FIRST_RELEASE && Some(own) <= release {
            let chosen = self.chosen.entry(plain).or_default();
            *chosen = own.max(*chosen);
        }
    }

    pub fn choose_base_classes(&mut self) {
        self.chosen.clear();
    }

    pub fn is_chosen(&self, name: &str) -> bool {
        self.count == 0
            || match split(name) {
                Some((plain, release)) => self.chosen.get(&plain) == Some(&release),
                None => !self.chosen.contains_key(name),
            }
    }
}

/// Whether the manifest's main section has `Multi-Release: true`.
pub fn declares_multi_release(manifest: &[u8]) -> bool {
    let manifest = String::from_utf8_lossy(manifest);
    let mut main_section =
        manifest.trim_start_matches('\u{feff}').lines().take_while(|line| !line.is_empty());
    main_section.any(|line| line.trim_end().eq_ignore_ascii_case("Multi-Release: true"))
}
