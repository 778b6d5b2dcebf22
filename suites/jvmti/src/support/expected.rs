//! The references in the guests, as lines of a scene. They hold for the walks of JVMTI 1.0 too.

use super::scene::{Scene, find, first_word};
use jvm_conform_case::prelude::*;

/// The objects of `Graph` that `top` reaches without going through a class.
pub const GRAPH_OBJECTS: &str = "top left right shared leaf array bytes";

pub const GRAPH: [&str; 19] = [
    "top Class Node",
    "top Field(0) left",
    "top Field(2) right",
    "left Class Node",
    "left Field(0) shared",
    "left Field(2) leaf",
    "right Class Node",
    "right Field(0) shared",
    "right Field(2) array",
    "shared Class Node",
    "shared Field(0) top",
    "shared Field(2) shared",
    "leaf Class Node",
    "leaf Field(2) bytes",
    "array Class [Ljava/lang/Object;",
    "array ArrayElement(0) right",
    "array ArrayElement(2) shared",
    "array ArrayElement(70000) shared",
    "bytes Class [B",
];

pub fn graph_scene(vm: &Vm) -> Outcome<Scene> {
    Scene::tag(vm, "top left right shared leaf array bytes stranger Node [Ljava/lang/Object; [B")
}

/// What is left of the graph if the references of `left` are not followed.
pub fn graph_without_left() -> impl Iterator<Item = &'static str> {
    GRAPH.into_iter().filter(|line| !matches!(first_word(line), "left" | "leaf" | "bytes"))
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

pub const LAYOUT_OBJECTS: &str = "Root Left Right Base Empty Derived base derived";

/// Indices start after the fields of all interfaces: 3 for `Base` and 5 for `Derived`.
pub const LAYOUT_REFERENCES: [&str; 8] = [
    "Root StaticField(1) inRoot",
    "Right StaticField(2) inRight",
    "Base StaticField(6) inBaseClass",
    "Derived StaticField(12) inDerivedClass",
    "base Field(4) inBase",
    "derived Field(6) inBase",
    "derived Field(9) inDerived",
    "derived Field(14) hiding",
];

pub const LAYOUT_PRIMITIVES: [&str; 8] = [
    "Root StaticField(0) = Int(10)",
    "Left StaticField(2) = Long(20)",
    "Right StaticField(3) = Short(30)",
    "Base StaticField(3) = Int(40)",
    "Derived StaticField(10) = Long(60)",
    "base Field(5) = Byte(50)",
    "derived Field(7) = Byte(50)",
    "derived Field(11) = Long(70)",
];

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
        const LDC: u8 = 0x12;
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
