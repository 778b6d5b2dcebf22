//! Allocation sites as a scan of the bytecode counts them, and as counters at each site do.

use crate::class_files::{Versions, read_bytes};
use crate::redefinition::compiled::{check_is_compiled, compile_only_nested};
use crate::splicing::Moment;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::{ClassFile, Instruction};
use jvm_conform_classfile::Tally;
use jvm_conform_classfile::modes::{AllocationCount, Cell};
use std::collections::BTreeMap;

const SITES: &str = "AllocationSites$Sites";

/// By instruction and type: `newarray int`.
type Counts = BTreeMap<String, u64>;

fn scan(class_file: &[u8]) -> Outcome<Counts> {
    let mut tally = Tally::new(&AllocationCount { limit: 0 });
    tally.add(class_file)?;
    let rows = tally.into_table().rows.into_iter();
    rows.map(|row| match &row[..] {
        [Cell::Text(opcode), Cell::Text(kind), Cell::Number(count)] => {
            Ok((format!("{opcode} {kind}"), *count))
        }
        other => Err(Failure::harness(format_args!("the scan gave the row {other:?}"))),
    })
    .collect()
}

/// Hands each new object to the guest, which takes its type from the object.
fn with_counters(mut file: ClassFile) -> Outcome<ClassFile> {
    let count =
        file.pool.add_method("AllocationSites", "count", "(Ljava/lang/Object;Ljava/lang/String;)V");
    let [new, newarray, anewarray, multianewarray] =
        ["new", "newarray", "anewarray", "multianewarray"].map(|name| file.pool.add_string(name));
    file.edit_code("run", |code| {
        for (index, instruction) in code.decode()?.instructions.iter().enumerate().rev() {
            let opcode = match instruction {
                // Here it calls a constructor, before which the object is unusable.
                Instruction::Invokespecial(_) => new,
                Instruction::Newarray(_) => newarray,
                Instruction::Anewarray(_) => anewarray,
                Instruction::Multianewarray(..) => multianewarray,
                _ => continue,
            };
            let counter =
                [Instruction::Dup, Instruction::Ldc_w(opcode), Instruction::Invokestatic(count)];
            code.insert(index + 1, &counter, 2)?;
        }
        Ok(())
    })?;
    Ok(file)
}

/// When each site runs once, counters spliced in after each see the instructions and types that a
/// scan finds in the class file, and the result is unchanged. A scan of the bytes that a
/// retransformation offers afterwards finds the same sites.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "AllocationSites",
    agents = ["agents.Keeper"],
    args = ["{at:?}"],
    each(at = [Load, Retransform], tier = [Interpreted, WarmC2, WarmGraal]),
    covers = ["Instrumentation.retransformClasses", "ClassFileTransformer.transform"],
)]
fn counters_agree_with_the_scan(jvm: Jvm, at: Moment, tier: Tier) -> Outcome {
    let original = std::fs::read(jvm.guest_classes()?.join(format!("{SITES}.class")))?;
    let scanned = scan(&original)?;
    for opcode in ["new ", "newarray ", "anewarray ", "multianewarray "] {
        if !scanned.keys().any(|site| site.starts_with(opcode)) {
            return Err(Failure::harness(format_args!("the guest has no {opcode}")));
        }
    }
    let counting = with_counters(ClassFile::parse_input(&original)?)?;
    let versions = Versions::new(&jvm)?;
    versions.add("counting", SITES, &counting.to_bytes())?;
    let escape = tier.is_top().then_some("-XX:CompileCommand=dontinline,AllocationSites.count");
    let run =
        versions.jvm.flags(compile_only_nested(tier, "AllocationSites")).flags(escape).run()?;
    let mut counted = Counts::new();
    for site in run.facts("counted")? {
        *counted.entry(site).or_default() += 1;
    }
    check_eq!(counted, scanned, "what counters from {at:?} saw");
    check_eq!(run.fact::<i32>("result")?, 3 + 3 + 1 + 3);
    let offered = scan(&read_bytes(&run.directory.join("offered.class"))?)?;
    check_eq!(offered, scanned, "the scan of the offered bytes");
    if tier.is_top() {
        check_is_compiled(&run, &format!("{SITES}::run"), "result = ")?;
    }
    Ok(())
}
