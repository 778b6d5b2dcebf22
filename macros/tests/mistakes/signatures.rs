use jvm_conform_macros::jvm_test;

#[jvm_test]
fn without_a_rule() {}

/// The matrix and the parameters differ.
#[jvm_test(each(retires = [1, 2], size = []))]
fn mismatched(retries: u32, size: u32) {}

/// A body with nothing to check.
#[jvm_test]
fn without_a_jvm() {
    println!();
}

fn main() {}
