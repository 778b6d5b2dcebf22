//! The `jvm-conform` binary.

fn main() -> std::process::ExitCode {
    jvm_conform::main()
}
