//! Proof that a case with a top tier has had its code compiled. Such a tier has no other compiler.

use jvm_conform_case::prelude::*;

fn require(is_compiled: bool, method: &str) -> Outcome {
    match is_compiled {
        true => Ok(()),
        false => Err(Failure::skip(format_args!("the top tier has not compiled {method}"))),
    }
}

/// Runs the JVM, which under a top tier of HotSpot must compile this method, given as `package.Class::name`.
pub fn run(jvm: &Jvm, tier: Tier, method: &str) -> Outcome<Run> {
    if !tier.is_top() {
        return jvm.run();
    }
    // On stdout, the compiler's lines would run into the guest's. Without inlining, the method
    // needs code of its own.
    let alone = format!("-XX:CompileCommand=dontinline,{method}");
    let run = jvm.flags([&alone, "-XX:+PrintCompilation", "-XX:+DisplayVMOutputToStderr"]).run()?;
    let subject = format!("{method} (");
    let is_compiled = run.stderr.contains(&subject)
        && !run.stderr.lines().any(|line| line.contains(&subject) && line.contains("SKIPPED"));
    require(is_compiled, method)?;
    Ok(run)
}

/// Under a top tier, a method of this name has compiled code now. The case needs
/// `can_generate_compiled_method_load_events`.
pub fn require_code(vm: &Vm, tier: Tier, name: &str) -> Outcome {
    if !tier.is_top() {
        return Ok(());
    }
    let loads = vm.record(|_, load: CompiledMethodLoad| Ok(Some(load.method)))?;
    vm.generate_events(CompiledMethodLoad::KIND.number)?;
    vm.disable::<CompiledMethodLoad>(None)?;
    let mut names = loads.take().into_iter().filter_map(|method| vm.get_method_name(method).ok());
    require(names.any(|method| method.name == name), name)
}
