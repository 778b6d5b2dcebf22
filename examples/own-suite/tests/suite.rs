fn main() -> std::process::ExitCode {
    jvm_conform_core::trials::main(&[&own_suite::SUITE])
}
