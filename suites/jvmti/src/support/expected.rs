//! The scenes of the guests whose references are walked, by the functions of JVMTI 1.0 too.

use super::scene::{Scene, find, first_word};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Opcode;

/// The objects of `Graph` that `top` reaches without going through a class.
pub const GRAPH_OBJECTS: &str = "top left right shared leaf array bytes";

pub fn graph_scene(vm: &Vm) -> Outcome<Scene> {
    Scene::tag(vm, "top left right shared leaf array bytes stranger Node [Ljava/lang/Object; [B")
}

/// What is left of the graph if the references of `left` are not followed.
pub fn without_left(graph: &[String]) -> impl Iterator<Item = &str> {
    let lines = graph.iter().map(String::as_str);
    lines.filter(|line| !matches!(first_word(line), "left" | "leaf" | "bytes"))
}

/// No object refers to anything before the walk from `top` has reached it.
pub fn check_order(lines: &[String]) -> Outcome {
    let mut reached = vec!["top"];
    for line in lines {
        check!(reached.contains(&first_word(line)), "{line:?} came too early in {lines:?}");
        reached.extend(line.rsplit(' ').next());
    }
    Ok(())
}

/// The indices of their fields start after those of all interfaces: at 3 for `Base`, and at 5 for
/// `Derived`.
pub const LAYOUT_OBJECTS: &str = "Root Left Right Base Empty Derived base derived";

pub fn layout_scene(vm: &Vm) -> Outcome<Scene> {
    Scene::tag(
        vm,
        "Root Left Right Base Empty Derived base derived \
         inRoot inRight inBase inBaseClass inDerived inDerivedClass hiding",
    )
}

/// The scene of `Signed`, and the references of its `subject` but for the one to its superclass.
pub fn signed_scene(vm: &Vm) -> Outcome<(Scene, Vec<String>)> {
    vm.run("define", ())?;
    let scene = Scene::tag(
        vm,
        "subject loader signers domain literal Parent First Second Inherited Mentioned \
         java/lang/Class",
    )?;
    let mut lines = ["ClassLoader loader", "Signers signers", "ProtectionDomain domain"]
        .into_iter()
        .chain(["Interface First", "Interface Second"])
        .map(|reference| format!("subject {reference}"))
        .collect::<Vec<_>>();
    for (method, constant) in [("literal", "literal"), ("classLiteral", "Mentioned")] {
        const LDC: u8 = Opcode::LDC.byte();
        let code = vm.get_bytecodes(find(vm, "subject")?.method(method)?.id())?;
        let [LDC, index, _] = code[..] else { fail!("{method} has the code {code:?}") };
        lines.push(format!("subject ConstantPool({index}) {constant}"));
    }
    Ok((scene, lines))
}

/// Leaves out the entries of a constant pool that a JVM may or may not have resolved.
pub fn without_optional_constants(mut lines: Vec<String>) -> Vec<String> {
    lines.retain(|line| {
        !line.contains("ConstantPool") || line.contains(") literal") || line.contains("Mentioned")
    });
    lines
}
