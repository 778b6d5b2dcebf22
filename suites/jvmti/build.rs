fn main() {
    jvm_conform_build::Suite::new("jvmti")
        .guests("guests")
        .snapshots("../../snapshots/jvmti")
        .agent()
        .embed();
}
