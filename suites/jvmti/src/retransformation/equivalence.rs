//! Compares class files that may differ in layout, order and optional attributes.

use crate::support::specimens::check_same_items;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::{ClassFile, DECLARATION, Fate, Meaning, MethodCode, disassemble};

const ESSENTIAL: [&str; 2] = [DECLARATION, "Code"];
const OPTIONAL: [&str; 12] = [
    "ConstantValue",
    "EnclosingMethod",
    "Exceptions",
    "InnerClasses",
    "LineNumberTable",
    "LocalVariableTable",
    "LocalVariableTypeTable",
    "NestHost",
    "NestMembers",
    "PermittedSubclasses",
    "Signature",
    "SourceFile",
];

/// What must stay although it means nothing: the order of fields, and where each instruction is.
fn positions(file: &ClassFile) -> Outcome<Vec<String>> {
    let fields: Vec<_> = file.fields.iter().map(|field| &field.name).collect();
    let mut lines = vec![format!("the order {fields:?}")];
    for method in &file.methods {
        let code = MethodCode::of(method, &file.pool)?.unwrap_or_default();
        let line = |(location, text)| format!("{} at {location}: {text}", method.key());
        lines.extend(disassemble(&code.bytecodes, &file.pool)?.into_iter().map(line));
    }
    Ok(lines)
}

/// The bytes are the same class as the file. An attribute may be missing, but not different.
pub fn check_equivalent(bytes: &[u8], file: &ClassFile) -> Outcome {
    let (offered, subject) = (ClassFile::parse(bytes)?, format!("the bytes of {}", file.name));
    check_same_items(positions(&offered)?, positions(file)?, &subject)?;
    let wanted = |name: &str| ESSENTIAL.contains(&name) || OPTIONAL.contains(&name);
    let differences = Meaning::of(file, &wanted)?.differences(&Meaning::of(&offered, &wanted)?);
    Findings::of(differences, |difference| {
        let is_optional = OPTIONAL.contains(&difference.place.attribute.as_str());
        let kind = difference.kind();
        check!(is_optional && difference.fate == Fate::Lost, "{subject}: {kind} in {difference}");
        Ok(())
    })
}
