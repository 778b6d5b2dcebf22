//! The rules for each loaded class.

use super::layout::{Declaration, Field, indexed_fields};
use super::members;
use crate::agent::{Class, ClassStatus, JavaMethod, Object};
use crate::{Findings, Outcome, Vm, check, check_eq};
use jvm_conform_classfile::access;
use std::collections::HashSet;

/// Before this release, no specification gives the name of a lambda's class.
const HIDDEN_CLASSES: u32 = 15;
/// A JVM may go through all classes to answer for one loader, so thousands would take minutes.
const MOST_LOADERS: usize = 300;

/// What the heap's rules need to know of a class. Its tag is its place in the list, from 1.
pub(super) struct TaggedClass {
    pub signature: String,
    pub is_thread: bool,
    pub is_loader: bool,
    /// By their indices in a heap walk, if those can be known.
    pub fields: Option<Vec<Option<Field>>>,
}

/// The methods of `java.lang.Class` that answer without loading or linking anything.
struct Reflection {
    name: JavaMethod,
    is_interface: JavaMethod,
    loader: JavaMethod,
    interfaces: JavaMethod,
    modifiers: JavaMethod,
    hash_code: JavaMethod,
}

/// Checks and tags each class.
pub(super) fn audit(
    vm: Vm,
    loaded: &[Class],
    findings: &mut Findings,
) -> Outcome<Vec<TaggedClass>> {
    let java = Reflection::new()?;
    let thread = Object::find_class("java/lang/Thread")?;
    let loader = Object::find_class("java/lang/ClassLoader")?;
    for (tag, class) in (1..).zip(loaded) {
        findings.rule("list of classes", || {
            let earlier = vm.get_tag(class)?;
            check!(earlier == 0, "{} is listed twice", vm.get_class_signature(class)?.signature);
            Ok(())
        });
        vm.set_tag(class, tag)?;
    }
    let (mut tagged, mut declarations, mut loaders) = (Vec::new(), Vec::new(), Loaders::default());
    for (tag, class) in (1..).zip(loaded) {
        let (signature, status) =
            (vm.get_class_signature(class)?.signature, vm.get_class_status(class)?);
        java.compare(vm, class, &signature, status, findings);
        let mut fields = None;
        if status.contains(ClassStatus::PREPARED) {
            fields = Some(members::audit(vm, class, &signature, findings)?);
            findings.rule("classes of a loader", || {
                let is_hidden =
                    || java.name.call_on::<String>(class, ()).map(|it| it.contains('/'));
                check!(
                    loaders.lists(vm, class, tag)? || is_hidden()?,
                    "{signature} is not among them"
                );
                Ok(())
            });
        }
        declarations.push(Declaration::of(vm, class, fields)?);
        let (is_thread, is_loader) =
            (class.is_subclass_of(&thread)?, class.is_subclass_of(&loader)?);
        tagged.push(TaggedClass { signature, is_thread, is_loader, fields: None });
    }
    for (place, class) in tagged.iter_mut().enumerate() {
        class.fields = indexed_fields(&declarations, place);
    }
    Ok(tagged)
}

/// The loaders that were asked so far, each with the tags of the classes that it lists.
#[derive(Default)]
struct Loaders(Vec<(Option<Object>, HashSet<i64>)>);

impl Loaders {
    /// Whether the class's own loader lists it, or is one too many to be asked.
    fn lists(&mut self, vm: Vm, class: &Class, tag: i64) -> Outcome<bool> {
        let loader = vm.get_class_loader(class)?;
        // Classes come loader by loader, mostly.
        if let Some((_, tags)) = self.0.iter().rev().find(|it| it.0 == loader) {
            return Ok(tags.contains(&tag));
        }
        if self.0.len() >= MOST_LOADERS && loader.is_some() {
            return Ok(true);
        }
        let classes = vm.get_class_loader_classes(loader.as_ref())?;
        let tags: HashSet<_> = classes.iter().map(|it| vm.get_tag(it)).collect::<Result<_, _>>()?;
        let is_listed = tags.contains(&tag);
        self.0.push((loader, tags));
        Ok(is_listed)
    }
}

impl Reflection {
    fn new() -> Outcome<Self> {
        let class = Object::find_class("java/lang/Class")?;
        Ok(Self {
            name: class.method("getName")?,
            is_interface: class.method("isInterface")?,
            loader: class.method("getClassLoader")?,
            interfaces: class.method("getInterfaces()")?,
            modifiers: class.method("getModifiers")?,
            hash_code: Object::find_class("java/lang/Object")?.method("hashCode")?,
        })
    }

    fn compare(
        &self,
        vm: Vm,
        class: &Class,
        signature: &str,
        status: ClassStatus,
        findings: &mut Findings,
    ) {
        let is_array = signature.starts_with('[');
        findings.rule("class name", || {
            let name: String = self.name.call_on(class, ())?;
            if name.contains('/') && vm.release() < HIDDEN_CLASSES {
                return Ok(());
            }
            let name = if name.starts_with('[') { name } else { format!("L{name};") };
            // The two also swap the character before a hidden class's suffix.
            check_eq!(signature.replace('.', "/"), name.replace('.', "/"), "the signature");
            Ok(())
        });
        findings.rule("kind of class", || {
            check_eq!(vm.is_array_class(class)?, is_array, "IsArrayClass of {signature}");
            let is_interface: bool = self.is_interface.call_on(class, ())?;
            check_eq!(vm.is_interface(class)?, is_interface, "IsInterface of {signature}");
            Ok(())
        });
        findings.rule("class modifiers", || {
            // This flag has no meaning, and Java code does not see it.
            let own = vm.get_class_modifiers(class)? | i32::from(access::SUPER);
            let in_java = self.modifiers.call_on::<i32>(class, ())? | i32::from(access::SUPER);
            check!(
                is_array || own == in_java,
                "{signature} has {own:#x}, and {in_java:#x} in Java"
            );
            Ok(())
        });
        findings.rule("hash code", || {
            let in_java: i32 = self.hash_code.call_on(class, ())?;
            check_eq!(vm.get_object_hash_code(class)?, in_java, "that of {signature}");
            Ok(())
        });
        findings.rule("class status", || {
            let special = status.intersects(ClassStatus::ARRAY | ClassStatus::PRIMITIVE);
            let fits = if is_array { status == ClassStatus::ARRAY } else { !special };
            check!(fits, "{signature} has {status:?}");
            Ok(())
        });
        findings.rule("class loader", || {
            let loader: Option<Object> = self.loader.call_on(class, ())?;
            check!(vm.get_class_loader(class)? == loader, "Java code sees another for {signature}");
            Ok(())
        });
        if status.contains(ClassStatus::PREPARED) {
            findings.rule("interfaces", || {
                let declared = self.interfaces.call_on::<Object>(class, ())?.elements()?;
                let listed = vm.get_implemented_interfaces(class)?;
                check_eq!(listed.len(), declared.len(), "their number in {signature}");
                let is_listed = |it: &Object| listed.contains(it);
                check!(declared.iter().flatten().all(is_listed), "{signature} has others in Java");
                Ok(())
            });
        }
    }
}
