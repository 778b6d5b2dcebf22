//! The builds of a sweep, by name.

use super::debian;
use anyhow::{Context, Result};
use jvm_conform::SUITES;
use jvm_conform_core::gate::Gate;
use jvm_conform_core::{Runner, Settings};
use jvm_conform_jdk::install::{installed_homes, offered_versions};
use jvm_conform_jdk::{Cache, Jdk, OLDEST_RELEASE};
use std::path::PathBuf;
use std::sync::Arc;

/// Both the option that chooses the Zero VM and the end of such a build's name.
const ZERO: &str = "-zero";
const DEBIAN: &str = "debian-";
/// Zero only interprets, and in portable C++.
const ZERO_TIMEOUT_FACTOR: f64 = 3.0;

pub struct Build {
    pub runner: Arc<Runner>,
    pub jdk: Arc<Jdk>,
}

/// Each of conda-forge's builds, each of Debian's, the Zero VM of Debian's newest, and each
/// installed JDK.
pub fn obtainable(cache: &Cache) -> Result<Vec<String>> {
    let conda = offered_versions(cache)?.into_iter().filter(|it| it.release() >= OLDEST_RELEASE);
    let debian = debian::Archive::open(cache)?.releases()?.into_iter();
    let debian = debian.map(|release| format!("{DEBIAN}{release}"));
    Ok(conda
        .map(|it| it.to_string())
        .chain(debian)
        .chain([format!("{DEBIAN}newest{ZERO}")])
        .chain(installed_homes(cache).iter().map(|home| home.display().to_string()))
        .collect())
}

impl Build {
    pub fn open(name: &str, cache: &Cache) -> Result<Self> {
        let mut settings = Settings::new(&SUITES)?;
        let name = name.strip_suffix(ZERO).map_or(name, |name| {
            settings.vm_options.0.push(ZERO.to_owned());
            settings.timeout_factor = ZERO_TIMEOUT_FACTOR;
            name
        });
        let jdk = match name.strip_prefix(DEBIAN) {
            Some(release) => {
                let archive = debian::Archive::open(cache)?;
                archive.unpack(match release {
                    "newest" => archive.releases()?.pop_last().context("Debian has no JDK")?,
                    number => number.parse().context("expected debian-RELEASE or debian-newest")?,
                })?
            }
            None => PathBuf::from(name),
        };
        let runner = Runner::new(settings, cache.clone())?;
        Ok(Self { jdk: runner.open_jdk(&jdk)?, runner })
    }

    pub fn gate(&self) -> Gate<'_> {
        self.runner.gate(&self.jdk)
    }

    pub fn is_zero(&self) -> bool {
        self.gate().profile().capabilities.contains("vm.zero")
    }

    /// Its line in `measured-builds.txt`.
    pub fn label(&self) -> String {
        self.marked(&self.jdk.vm().build)
    }

    /// Vendors give their builds of one update the same label.
    pub fn file_name(&self) -> String {
        format!("{} {}.json", self.label(), self.jdk.vm().vendor).replace([' ', '/'], "_")
    }

    pub fn short_label(&self) -> String {
        self.marked(&self.jdk.version.with_update().to_string())
    }

    fn marked(&self, text: &str) -> String {
        format!("{text}{}", if self.is_zero() { " Zero" } else { "" })
    }
}
