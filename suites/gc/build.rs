fn main() {
    jvm_conform_build::Suite::new("gc")
        .guests("guests")
        .snapshots("../../snapshots/gc")
        .agent()
        .embed();
}
