fn main() {
    jvm_conform_build::Suite::new("instrumentation")
        .guests("guests")
        .snapshots("../../snapshots/instrumentation")
        .embed();
}
