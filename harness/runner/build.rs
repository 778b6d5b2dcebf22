//! Keeps insta's macro from running cargo, and from putting this folder's path into the program.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=INSTA_WORKSPACE_ROOT=.");
}
