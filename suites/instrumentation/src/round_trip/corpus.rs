//! The classes of the package `fidelity`, with what javac does not emit added to them.

use super::assembled;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::{Attributes, ClassFile, words};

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
        .chain(top_level.iter().filter_map(|name| assembled::class(PACKAGE, name, jvm.release())))
        .collect()
}

/// The name without the package.
pub fn simple_name(file: &ClassFile) -> String {
    file.name[PACKAGE.len() + 1..].to_owned()
}

fn enriched(mut file: ClassFile) -> Outcome<ClassFile> {
    let name = simple_name(&file);
    if name.starts_with("Members") {
        name_parameters(&mut file);
    }
    match name.as_str() {
        "Members" => {
            mark(&mut file.field("marked").attributes);
            mark(&mut file.method("marked").attributes);
            file.edit_code("marked", |code| {
                add_unknown(&mut code.attributes);
                Ok(())
            })?;
        }
        "Members$Marked" => mark(&mut file.attributes),
        "Instructions" => file.set_debug_extension("SMAP\nalpha.jsp\n\0 é € \u{1f600}\n*E\n"),
        "InvisiblyAnnotatedRecord" => {
            let mut components = file.components()?.expect("it is a record");
            add_unknown(&mut components[0].attributes);
            file.set_components(&components);
        }
        _ => {}
    }
    Ok(file)
}

fn add_unknown(attributes: &mut Attributes) {
    attributes.set(UNKNOWN_ATTRIBUTE, vec![0, 1, 255]);
}

fn mark(attributes: &mut Attributes) {
    attributes.set("Synthetic", Vec::new());
    add_unknown(attributes);
}

fn parameter_count(descriptor: &str) -> usize {
    let (mut rest, mut count) = (&descriptor[1..], 0);
    while !rest.starts_with(')') {
        rest = rest.trim_start_matches('[');
        let last = if rest.starts_with('L') { rest.find(';').unwrap_or_default() } else { 0 };
        (rest, count) = (&rest[last + 1..], count + 1);
    }
    count
}

/// Gives each method `MethodParameters`, also one with no parameters. A second has no name.
fn name_parameters(file: &mut ClassFile) {
    for (position, method) in file.methods.iter_mut().enumerate() {
        let count = parameter_count(&method.descriptor);
        let mut data = vec![count as u8];
        for index in 0..count {
            let name = format!("alpha{position}_{index}");
            let name = if index == 1 { 0 } else { file.pool.add_text(&name) };
            data.extend(words(&[
                name,
                PARAMETER_FLAGS[(position + index) % PARAMETER_FLAGS.len()],
            ]));
        }
        method.attributes.set("MethodParameters", data);
    }
}
