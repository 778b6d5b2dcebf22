fn main() -> std::process::ExitCode {
    let snapshots = concat!(env!("CARGO_MANIFEST_DIR"), "/snapshots");
    jvm_conform_commands::main(&[&own_suite::SUITE], snapshots)
}
