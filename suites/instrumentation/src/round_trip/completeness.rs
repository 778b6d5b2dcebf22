//! The corpus, as this JDK compiles it, leaves nothing out.

use super::corpus::{self, UNKNOWN_ATTRIBUTE};
use super::family::Family;
use super::trip::{Start, Trip};
use super::value_class::LOADABLE_DESCRIPTORS;
use jvm_conform_case::prelude::{Failure, Jvm, Outcome, jvm_test};
use jvm_conform_classes::Holder::{self, Class, Code, Component, Field, Method};
use jvm_conform_classes::{Instruction, Meaning, MethodCode};
use std::collections::BTreeSet;

const MEMBERS: &[Holder] = &[Class, Field, Method];
const DECLARATIONS: &[Holder] = &[Class, Field, Method, Component];
const ANYWHERE: &[Holder] = &[Class, Field, Method, Code, Component];

/// The attributes of JVMS 4.7 but those of a module, the first release from 8 that has each, and
/// its holders.
const ATTRIBUTES: [(&str, u32, &[Holder]); 29] = [
    ("ConstantValue", 8, &[Field]),
    ("Code", 8, &[Method]),
    ("StackMapTable", 8, &[Code]),
    ("Exceptions", 8, &[Method]),
    ("InnerClasses", 8, &[Class]),
    ("EnclosingMethod", 8, &[Class]),
    ("Synthetic", 8, MEMBERS),
    ("Signature", 8, DECLARATIONS),
    ("SourceFile", 8, &[Class]),
    ("SourceDebugExtension", 8, &[Class]),
    ("LineNumberTable", 8, &[Code]),
    ("LocalVariableTable", 8, &[Code]),
    ("LocalVariableTypeTable", 8, &[Code]),
    ("Deprecated", 8, MEMBERS),
    ("RuntimeVisibleAnnotations", 8, DECLARATIONS),
    ("RuntimeInvisibleAnnotations", 8, DECLARATIONS),
    ("RuntimeVisibleParameterAnnotations", 8, &[Method]),
    ("RuntimeInvisibleParameterAnnotations", 8, &[Method]),
    ("RuntimeVisibleTypeAnnotations", 8, ANYWHERE),
    ("RuntimeInvisibleTypeAnnotations", 8, ANYWHERE),
    ("AnnotationDefault", 8, &[Method]),
    ("BootstrapMethods", 8, &[Class]),
    ("MethodParameters", 8, &[Method]),
    ("NestHost", 11, &[Class]),
    ("NestMembers", 11, &[Class]),
    ("Record", 16, &[Class]),
    ("PermittedSubclasses", 17, &[Class]),
    (LOADABLE_DESCRIPTORS, 28, &[Class]),
    (UNKNOWN_ATTRIBUTE, 8, ANYWHERE),
];

/// By the names of `Instruction`, in which `_w` also stands for `wide`.
const AWKWARD_INSTRUCTIONS: &str = "Ldc Ldc_w Ldc2_w Goto_w Jsr Jsr_w Ret Ret_w Iinc_w Iload_w \
    Lload_w Fload_w Dload_w Aload_w Istore_w Lstore_w Fstore_w Dstore_w Astore_w Invokedynamic \
    Invokeinterface Invokespecial Invokestatic Invokevirtual Multianewarray Getfield Putfield \
    Getstatic Putstatic Caload Monitorenter";

/// Some family judges each attribute that a class of this release can have, on each of its
/// holders, each awkward instruction, and both switches at each padding. The JVM accepts the
/// whole corpus as it is.
#[jvm_test(assumes = [NoOtherRetransformation], guest = "RoundTrip")]
fn corpus_has_every_attribute_and_awkward_instruction(jvm: Jvm) -> Outcome {
    let (mut judged, mut classes) = (BTreeSet::new(), BTreeSet::new());
    for family in Family::ALL.into_iter().filter(|family| family.since() <= jvm.release()) {
        let wanted = |attribute: &str| family.attributes().contains(&attribute);
        classes.extend(family.classes().iter().copied());
        for file in corpus::classes(&jvm, family.classes())? {
            let meaning = Meaning::of(&file, &wanted)?;
            judged
                .extend(meaning.places().map(|it| format!("{} of {:?}", it.attribute, it.holder)));
            for method in file.methods.iter().filter(|_| wanted("Code")) {
                let code = MethodCode::of(method, &file.pool)?.unwrap_or_default().decode()?;
                judged.extend(code.instructions.iter().zip(code.offsets).map(form));
            }
        }
    }
    let mut required: Vec<String> = AWKWARD_INSTRUCTIONS.split(' ').map(String::from).collect();
    for switch in ["Tableswitch", "Lookupswitch"] {
        required.extend((0..4).map(|offset| format!("{switch} at {offset}")));
    }
    for (attribute, _, holders) in ATTRIBUTES.iter().filter(|it| it.1 <= jvm.release()) {
        let holders = holders.iter().filter(|it| **it != Component || jvm.release() >= 16);
        required.extend(holders.map(|holder| format!("{attribute} of {holder:?}")));
    }
    required.retain(|it| !judged.contains(it));
    if !required.is_empty() {
        return Err(Failure::harness(format_args!("the corpus lacks {}", required.join(", "))));
    }
    Trip::new(&jvm, &Vec::from_iter(classes), &["SourceFile"], Start::Identity)?.judge(&jvm, &[])
}

fn form((instruction, offset): (&Instruction, u16)) -> String {
    let name = format!("{instruction:?}").split(['(', ' ']).next().unwrap_or_default().to_owned();
    if name.ends_with("switch") { format!("{name} at {}", offset % 4) } else { name }
}
