//! The rules for each loaded class.

use super::members;
use crate::agent::{Class, ClassStatus, JavaMethod, Object};
use crate::{Findings, Outcome, Vm, check, check_eq};

/// Before this release, no specification gives the name of a lambda's class.
const HIDDEN_CLASSES: u32 = 15;

/// What the heap's rules need to know of a class. Its tag is its place in the list, from 1.
pub(super) struct TaggedClass {
    pub signature: String,
    pub is_thread: bool,
    pub is_loader: bool,
}

/// The methods of `java.lang.Class` that answer without loading or linking anything.
struct Reflection {
    name: JavaMethod,
    is_interface: JavaMethod,
    loader: JavaMethod,
    interfaces: JavaMethod,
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
    let mut tagged = Vec::new();
    for (tag, class) in (1..).zip(loaded) {
        let signature = vm.get_class_signature(class)?.signature;
        findings.rule("list of classes", || {
            check_eq!(vm.get_tag(class)?, 0, "the earlier place of {signature}");
            Ok(())
        });
        vm.set_tag(class, tag)?;
        let status = vm.get_class_status(class)?;
        java.compare(vm, class, &signature, status, findings);
        if status.contains(ClassStatus::PREPARED) {
            members::audit(vm, class, &signature, findings)?;
        }
        let (is_thread, is_loader) =
            (class.is_subclass_of(&thread)?, class.is_subclass_of(&loader)?);
        tagged.push(TaggedClass { signature, is_thread, is_loader });
    }
    Ok(tagged)
}

impl Reflection {
    fn new() -> Outcome<Self> {
        let class = Object::find_class("java/lang/Class")?;
        Ok(Self {
            name: class.method("getName")?,
            is_interface: class.method("isInterface")?,
            loader: class.method("getClassLoader")?,
            interfaces: class.method("getInterfaces()")?,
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
