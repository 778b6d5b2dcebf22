fn main() -> std::process::ExitCode {
    jvm_conform_core::trials::main(&[&suite_rtm::SUITE])
}
