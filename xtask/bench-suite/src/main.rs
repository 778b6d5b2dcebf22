//! Guests that do next to nothing, so that a runner's own cost shows. jtreg can run them too.

use jvm_conform_case::prelude::*;

jvm_conform_case::suite!(shared_topics = ["sum"]);

/// The numbers from 1 to n add up to n (n + 1) / 2. One round has each guest once.
#[jvm_test(guest = "Sum{n}", each(round = 1..=10, n = 1..=40))]
fn sum(jvm: Jvm, round: u32, n: u32) -> Outcome {
    check_eq!(jvm.run()?.guest_output(), format!("{}\n", n * (n + 1) / 2));
    Ok(())
}

fn main() -> std::process::ExitCode {
    jvm_conform_commands::main(&[&SUITE], "snapshots")
}
