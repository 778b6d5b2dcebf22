fn main() {
    jvm_conform_build::Suite::new("rtm").snapshots("../../snapshots/rtm").embed();
}
