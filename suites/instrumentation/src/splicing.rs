//! A `-javaagent` splices a counter into a method that computes 6 + 7.

use crate::agent_kit::require_agents;
use crate::class_files::Versions;
use crate::redefinition::compiled::{check_is_compiled, compile_only_nested};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::{ClassFile, Instruction};

/// When the transformer meets the class.
#[derive(Clone, Copy, Debug)]
pub enum Moment {
    Load,
    Retransform,
}

impl Parameter for Moment {
    fn configure(self, setup: &mut Setup) {
        if let Self::Retransform = self {
            setup.covers.push("Instrumentation.retransformClasses".into());
        }
    }
}

/// An agent that adds no transformer leaves 6 + 7 at 13, and counts nothing.
#[jvm_test(guest = "Addition", agents = ["SplicingAgent=none"], args = ["Load"])]
fn no_transformer_changes_nothing() {}

/// A transformer that returns null is offered the class once, and leaves it as it was.
#[jvm_test(
    assumes = [NoOtherRetransformation],
    guest = "Addition",
    agents = ["SplicingAgent=null"],
    args = ["{at:?}"],
    each(at = [Load, Retransform]),
    covers = ["Instrumentation.addTransformer", "ClassFileTransformer.transform"],
)]
fn null_transformer_changes_nothing(jvm: Jvm, at: Moment) -> Outcome {
    let run = jvm.with(require_agents).run()?;
    check_eq!(run.facts::<String>("offered")?, [format!("{at:?}")]);
    check_eq!(run.fact::<i32>("result")?, 13);
    check_eq!(run.facts::<i32>("count")?, [0, 0]);
    Ok(())
}

/// With a counter spliced in, the count is 0 before the call, the result 13, and the count 1 after
/// it.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "Addition",
    agents = ["SplicingAgent=counter"],
    args = ["{at:?}"],
    each(at = [Load, Retransform], tier = [Interpreted, WarmC2, WarmGraal]),
    covers = ["Instrumentation.addTransformer", "ClassFileTransformer.transform"],
)]
fn counter_sees_the_one_call(jvm: Jvm, at: Moment, tier: Tier) -> Outcome {
    let mut adder = ClassFile::of_guest(&jvm, "Addition$Adder")?;
    let tick = adder.pool.add_method("Addition", "tick", "()V");
    adder.edit_code("add", |code| code.insert(0, &[Instruction::Invokestatic(tick)], 0))?;
    let versions = Versions::new(&jvm)?;
    versions.add("counter", &adder.name, &adder.to_bytes())?;
    let is_compiled = tier.is_top();
    let jvm = versions.jvm.flags(compile_only_nested(tier, "Addition"));
    let run = jvm.args(is_compiled.then_some("WarmUp")).run()?;
    check_eq!(run.facts::<String>("offered")?, [format!("{at:?}")]);
    check_eq!(run.fact::<i32>("result")?, 13, "6 + 7 ({tier:?})");
    check_eq!(run.facts::<i32>("count")?, [0, 1]);
    if is_compiled {
        check_is_compiled(&run, "Addition$Adder::add", "result = ")?;
    }
    Ok(())
}
