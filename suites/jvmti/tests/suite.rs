//! Runs the suite's cases under `cargo test`.

fn main() -> std::process::ExitCode {
    jvm_conform_core::trials::main(&[&suite_jvmti::SUITE])
}
