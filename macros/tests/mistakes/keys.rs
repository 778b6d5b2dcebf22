use jvm_conform_macros::jvm_test;

/// Several mistakes are reported at once.
#[jvm_test(require = "rtm", gust = "Guest", colour = "red", bug = "a", bug = "b")]
fn misspelt() {}

/// Values of the wrong form.
#[jvm_test(exit = 256, timeout = 0, guest = Guest, flags = "-Xint")]
fn malformed() {}

fn main() {}
