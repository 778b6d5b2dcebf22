//! The classes of the package `fidelity`, with what javac does not emit added to them.

use super::assembled;
use crate::class_files::{ClassFile, code_attributes};
use jvm_conform_case::prelude::*;
use ristretto_classfile::attributes::{Attribute, MethodParameter};
use ristretto_classfile::{FieldType, MethodAccessFlags};

/// Each copy of the corpus has a package whose name is as long.
pub const PACKAGE: &str = "fidelity";
pub const UNKNOWN_ATTRIBUTE: &str = "org.example.Unknown";

/// No flag, `final`, synthetic and mandated.
const PARAMETER_FLAGS: [u16; 4] = [0, 0x0010, 0x1000, 0x8000];

/// These top-level classes with their nested ones, as far as the release has them.
pub fn classes(jvm: &Jvm, top_level: &[&str]) -> Outcome<Vec<ClassFile>> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(jvm.guest_classes()?.join(PACKAGE))? {
        let entry = entry?;
        let name = entry.file_name();
        if top_level.contains(&name.to_string_lossy().split(['$', '.']).next().unwrap_or_default())
        {
            paths.push(entry.path());
        }
    }
    paths.sort();
    let compiled = paths.iter().map(|path| enriched(ClassFile::read(path)?));
    compiled
        .chain(top_level.iter().filter_map(|name| assembled::class(name, jvm.release())))
        .collect()
}

/// The name without the package.
pub fn simple_name(file: &ClassFile) -> Outcome<String> {
    Ok(file.name()?.split_off(PACKAGE.len() + 1))
}

fn enriched(mut file: ClassFile) -> Outcome<ClassFile> {
    let name = simple_name(&file)?;
    if name.starts_with("Members") {
        name_parameters(&mut file)?;
    }
    match name.as_str() {
        "Members" => {
            let marks = marks(&mut file)?;
            file.field("marked")?.attributes.extend(marks.clone());
            file.method("marked")?.attributes.extend(marks);
            let unknown = unknown(&mut file)?;
            code_attributes(file.method("marked")?).expect("it has code").push(unknown);
        }
        "Members$Marked" => {
            let marks = marks(&mut file)?;
            file.attributes.extend(marks);
        }
        "Instructions" => {
            let name_index = file.add_text("SourceDebugExtension")?;
            let debug_extension = "SMAP\nalpha.jsp\n\0 é € \u{1f600}\n*E\n".to_owned();
            file.attributes.push(Attribute::SourceDebugExtension { name_index, debug_extension });
        }
        "InvisiblyAnnotatedRecord" => {
            let unknown = unknown(&mut file)?;
            for attribute in &mut file.attributes {
                if let Attribute::Record { records, .. } = attribute {
                    records[0].attributes.push(unknown.clone());
                }
            }
        }
        _ => {}
    }
    Ok(file)
}

fn unknown(file: &mut ClassFile) -> Outcome<Attribute> {
    Ok(Attribute::Unknown { name_index: file.add_text(UNKNOWN_ATTRIBUTE)?, info: vec![0, 1, 255] })
}

fn marks(file: &mut ClassFile) -> Outcome<[Attribute; 2]> {
    Ok([Attribute::Synthetic { name_index: file.add_text("Synthetic")? }, unknown(file)?])
}

/// Gives each method `MethodParameters`, also one with no parameters. A second has no name.
fn name_parameters(file: &mut ClassFile) -> Outcome {
    let name_index = file.add_text("MethodParameters")?;
    for position in 0..file.methods.len() {
        let descriptor =
            file.constant_pool.try_get_utf8(file.methods[position].descriptor_index)?;
        let mut parameters = Vec::new();
        for index in 0..FieldType::parse_method_descriptor(descriptor)?.0.len() {
            let name = format!("alpha{position}_{index}");
            let flags = PARAMETER_FLAGS[(position + index) % PARAMETER_FLAGS.len()];
            parameters.push(MethodParameter {
                name_index: if index == 1 { 0 } else { file.add_text(&name)? },
                access_flags: MethodAccessFlags::from_bits_retain(flags),
            });
        }
        let attributes = &mut file.methods[position].attributes;
        attributes.retain(|it| !matches!(it, Attribute::MethodParameters { .. }));
        attributes.push(Attribute::MethodParameters { name_index, parameters });
    }
    Ok(())
}
