use jvm_conform_macros::jvm_test;

/// A misspelt capability.
#[jvm_test(requires = "jdk >= 11 & gc.shenandoa")]
fn misspelt() {}

/// A misspelt JVMTI capability.
#[jvm_test(capabilities = [can_suspend, can_tag_object])]
fn misspelt_for_jvmti() {}

/// A broken expression.
#[jvm_test(requires = "(rtm | jdk 17")]
fn broken() {}

fn main() {}
