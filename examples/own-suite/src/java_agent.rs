//! `LoadTracer`, which names the classes that are loaded.

use jvm_conform_case::prelude::*;

/// The tracer names each class that starts with its option, once and when it is first used.
#[jvm_test(guest = "Shop", agents = ["LoadTracer=Shop$"])]
fn names_classes_in_the_order_of_use() {}

/// The tracer leaves the program's result as it is, also in compiled code.
#[jvm_test(guest = "Shop", agents = ["LoadTracer=Shop"], each(tier = [Interpreted, C2]))]
fn changes_no_result(jvm: Jvm, tier: Tier) -> Outcome {
    check_eq!(jvm.run()?.fact::<i32>("total")?, 2 * 30 + 5);
    Ok(())
}
