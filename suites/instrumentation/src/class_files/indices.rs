//! Every place where a class file holds an index into its constant pool. An index may be 0.

use super::ClassFile;
use super::code::types_in;
use jvm_conform_case::prelude::*;
use ristretto_classfile::attributes::{
    Annotation, AnnotationElement, AnnotationValuePair, Attribute, Instruction, VerificationType,
};
use ristretto_classfile::{Constant, ConstantPool};

pub type Visit<'a> = &'a mut dyn FnMut(&mut u16);

fn each<const N: usize>(indices: [&mut u16; N], visit: Visit) {
    indices.into_iter().for_each(visit);
}

/// Leaves out the index of a bootstrap method, which is none into the pool.
pub fn in_constant(constant: &mut Constant, visit: Visit) {
    use Constant::*;
    match constant {
        Utf8(_) | Integer(_) | Float(_) | Long(_) | Double(_) => {}
        Class(index) | String(index) | MethodType(index) | Module(index) | Package(index) => {
            visit(index)
        }
        MethodHandle { reference_index: index, .. }
        | Dynamic { name_and_type_index: index, .. }
        | InvokeDynamic { name_and_type_index: index, .. } => visit(index),
        FieldRef { class_index: first, name_and_type_index: second }
        | MethodRef { class_index: first, name_and_type_index: second }
        | InterfaceMethodRef { class_index: first, name_and_type_index: second }
        | NameAndType { name_index: first, descriptor_index: second } => {
            each([first, second], visit)
        }
    }
}

/// An `ldc` becomes an `ldc_w` if its index outgrows it.
pub fn in_instruction(instruction: &mut Instruction, visit: Visit) {
    use Instruction::*;
    match instruction {
        Ldc(narrow) => {
            let mut index = u16::from(*narrow);
            visit(&mut index);
            *instruction = u8::try_from(index).map_or(Ldc_w(index), Ldc);
        }
        Ldc_w(it) | Ldc2_w(it) | New(it) | Anewarray(it) | Checkcast(it) | Instanceof(it) => {
            visit(it)
        }
        Getstatic(it) | Putstatic(it) | Getfield(it) | Putfield(it) => visit(it),
        Invokevirtual(it) | Invokespecial(it) | Invokestatic(it) | Invokedynamic(it) => visit(it),
        Invokeinterface(it, _) | Multianewarray(it, _) => visit(it),
        _ => {}
    }
}

fn in_element(element: &mut AnnotationElement, visit: Visit) {
    use AnnotationElement::*;
    match element {
        Byte { const_value_index: index }
        | Char { const_value_index: index }
        | Double { const_value_index: index }
        | Float { const_value_index: index }
        | Int { const_value_index: index }
        | Long { const_value_index: index }
        | Short { const_value_index: index }
        | Boolean { const_value_index: index }
        | String { const_value_index: index }
        | Class { class_info_index: index } => visit(index),
        Enum { type_name_index, const_name_index } => {
            each([type_name_index, const_name_index], visit)
        }
        Annotation { annotation } => in_annotation(annotation, visit),
        Array { values } => values.iter_mut().for_each(|value| in_element(value, visit)),
    }
}

fn in_pairs(type_index: &mut u16, pairs: &mut [AnnotationValuePair], visit: Visit) {
    visit(type_index);
    for pair in pairs {
        visit(&mut pair.name_index);
        in_element(&mut pair.value, visit);
    }
}

fn in_annotation(annotation: &mut Annotation, visit: Visit) {
    in_pairs(&mut annotation.type_index, &mut annotation.elements, visit);
}

fn in_member(name: &mut u16, descriptor: &mut u16, attributes: &mut [Attribute], visit: Visit) {
    each([name, descriptor], visit);
    attributes.iter_mut().for_each(|attribute| in_attribute(attribute, visit));
}

/// The attribute's name comes last.
pub fn in_attribute(attribute: &mut Attribute, visit: Visit) {
    use Attribute::*;
    let name = match attribute {
        Synthetic { name_index }
        | Deprecated { name_index }
        | SourceDebugExtension { name_index, .. }
        | LineNumberTable { name_index, .. }
        | Unknown { name_index, .. } => name_index,
        // They are in no class that a JVM loads.
        Module { name_index, .. }
        | ModulePackages { name_index, .. }
        | ModuleMainClass { name_index, .. } => name_index,
        ConstantValue { name_index, constant_value_index: index }
        | Signature { name_index, signature_index: index }
        | SourceFile { name_index, source_file_index: index }
        | NestHost { name_index, host_class_index: index } => {
            visit(index);
            name_index
        }
        Exceptions { name_index, exception_indexes: indices }
        | NestMembers { name_index, class_indexes: indices }
        | PermittedSubclasses { name_index, class_indexes: indices } => {
            indices.iter_mut().for_each(&mut *visit);
            name_index
        }
        EnclosingMethod { name_index, class_index, method_index } => {
            each([class_index, method_index], visit);
            name_index
        }
        Code { name_index, code, exception_table, attributes, .. } => {
            code.iter_mut().for_each(|instruction| in_instruction(instruction, visit));
            exception_table.iter_mut().for_each(|handler| visit(&mut handler.catch_type));
            attributes.iter_mut().for_each(|table| in_attribute(table, visit));
            name_index
        }
        StackMapTable { name_index, frames } => {
            for each in frames.iter_mut().flat_map(types_in) {
                if let VerificationType::Object { cpool_index } = each {
                    visit(cpool_index);
                }
            }
            name_index
        }
        InnerClasses { name_index, classes } => {
            for it in classes {
                let outer = &mut it.outer_class_info_index;
                each([&mut it.class_info_index, outer, &mut it.name_index], visit);
            }
            name_index
        }
        LocalVariableTable { name_index, variables: all } => {
            all.iter_mut()
                .for_each(|it| each([&mut it.name_index, &mut it.descriptor_index], visit));
            name_index
        }
        LocalVariableTypeTable { name_index, variable_types: all } => {
            all.iter_mut()
                .for_each(|it| each([&mut it.name_index, &mut it.signature_index], visit));
            name_index
        }
        RuntimeVisibleAnnotations { name_index, annotations }
        | RuntimeInvisibleAnnotations { name_index, annotations } => {
            annotations.iter_mut().for_each(|annotation| in_annotation(annotation, visit));
            name_index
        }
        RuntimeVisibleParameterAnnotations { name_index, parameter_annotations: all }
        | RuntimeInvisibleParameterAnnotations { name_index, parameter_annotations: all } => {
            let annotations = all.iter_mut().flat_map(|parameter| &mut parameter.annotations);
            annotations.for_each(|annotation| in_annotation(annotation, visit));
            name_index
        }
        RuntimeVisibleTypeAnnotations { name_index, type_annotations: all }
        | RuntimeInvisibleTypeAnnotations { name_index, type_annotations: all } => {
            all.iter_mut().for_each(|it| in_pairs(&mut it.type_index, &mut it.elements, visit));
            name_index
        }
        AnnotationDefault { name_index, element } => {
            in_element(element, visit);
            name_index
        }
        BootstrapMethods { name_index, methods } => {
            for method in methods {
                visit(&mut method.bootstrap_method_ref);
                method.arguments.iter_mut().for_each(&mut *visit);
            }
            name_index
        }
        MethodParameters { name_index, parameters } => {
            parameters.iter_mut().for_each(|parameter| visit(&mut parameter.name_index));
            name_index
        }
        Record { name_index, records } => {
            for it in records {
                in_member(&mut it.name_index, &mut it.descriptor_index, &mut it.attributes, visit);
            }
            name_index
        }
    };
    visit(name);
}

impl ClassFile {
    /// Puts the constants and the bootstrap methods in the opposite order, which keeps the meaning.
    pub fn reverse_constants(&mut self) -> Outcome {
        let parts = &mut self.parts;
        let mut last_bootstrap = 0;
        for attribute in &mut parts.attributes {
            if let Attribute::BootstrapMethods { methods, .. } = attribute {
                methods.reverse();
                last_bootstrap = u16::try_from(methods.len().saturating_sub(1))?;
            }
        }
        let old = std::mem::replace(&mut parts.constant_pool, ConstantPool::new());
        let count = u16::try_from(old.len())?;
        let constants = || (1..=count).rev().filter_map(|index| Some((index, old.get(index)?)));
        let (mut moved, mut next) = (vec![0; old.len() + 1], 1);
        for (index, constant) in constants() {
            moved[usize::from(index)] = next;
            next += if matches!(constant, Constant::Long(_) | Constant::Double(_)) { 2 } else { 1 };
        }
        let visit = &mut |index: &mut u16| *index = moved[usize::from(*index)];
        for (_, constant) in constants() {
            let mut constant = constant.clone();
            in_constant(&mut constant, visit);
            if let Constant::Dynamic { bootstrap_method_attr_index: bootstrap, .. }
            | Constant::InvokeDynamic { bootstrap_method_attr_index: bootstrap, .. } =
                &mut constant
            {
                *bootstrap = last_bootstrap - *bootstrap;
            }
            parts.constant_pool.push(constant);
        }
        each([&mut parts.this_class, &mut parts.super_class], visit);
        parts.interfaces.iter_mut().for_each(&mut *visit);
        for it in &mut parts.fields {
            in_member(&mut it.name_index, &mut it.descriptor_index, &mut it.attributes, visit);
        }
        for it in &mut parts.methods {
            in_member(&mut it.name_index, &mut it.descriptor_index, &mut it.attributes, visit);
        }
        parts.attributes.iter_mut().for_each(|attribute| in_attribute(attribute, visit));
        Ok(())
    }
}
