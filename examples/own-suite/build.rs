fn main() {
    jvm_conform_build::Suite::new("own").guests("guests").snapshots("snapshots/own").embed();
}
