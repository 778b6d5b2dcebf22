//! Builds each thing once per run, however many workers ask for it.

use anyhow::Result;
use jvm_conform_base::{Failure, Outcome};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

type Product = Arc<OnceLock<Outcome<PathBuf>>>;

/// Remembers failures too, so that a broken build is tried once.
#[derive(Default)]
pub struct Products(Mutex<HashMap<String, Product>>);

impl Products {
    /// Builds once per run; later calls get the same path or the same failure.
    pub fn build(&self, key: String, build: impl FnOnce() -> Result<PathBuf>) -> Outcome<PathBuf> {
        self.once(key, || build().map_err(Failure::harness))
    }

    pub fn once(&self, key: String, build: impl FnOnce() -> Outcome<PathBuf>) -> Outcome<PathBuf> {
        let product = Arc::clone(
            self.0.lock().expect("nothing panics under this lock").entry(key).or_default(),
        );
        product.get_or_init(build).clone()
    }
}
